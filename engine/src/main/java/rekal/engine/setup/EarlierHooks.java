package rekal.engine.setup;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/**
 * Undoes what release 0.1 did to the four {@link Hook hooks}. It added a line to a shell script, moved any other program to a twin of
 * its folder, {@code hooks.rekal}, and wrote jobs into {@code lefthook-local.yml}.
 */
record EarlierHooks(Repository repository) {
    /** pre-commit and lefthook rename the hook that they find. */
    private static final List<String> SUFFIXES = List.of("", ".legacy", ".old");

    boolean areIn(List<Path> folders) {
        return !filesIn(folders).isEmpty();
    }

    void removeFrom(List<Path> folders) throws IOException {
        List<HookFile> files = filesIn(folders);
        boolean keptLfsOut = files.stream()
                .anyMatch(file -> file.path().endsWith(Hook.PRE_PUSH.fileName())
                        && !file.text().matches("(?s).*git[ -]lfs.*"));
        if (keptLfsOut) {
            LargeFiles.noteUnsent(repository);
        }
        for (HookFile file : files) {
            restore(file);
        }
        repository.workTrees().forEach(EarlierHooks::removeLefthookJobs);
        if (!files.isEmpty()) {
            LargeFiles.installHooks(repository);
        }
    }

    private List<HookFile> filesIn(List<Path> folders) {
        return folders.stream()
                .flatMap(EarlierHooks::namesIn)
                .map(HookFile::new)
                .filter(file -> file.canBeRestored(repository.environment()))
                .toList();
    }

    private static Stream<Path> namesIn(Path folder) {
        return Arrays.stream(Hook.values())
                .flatMap(hook -> SUFFIXES.stream().map(suffix -> folder.resolve(hook.fileName() + suffix)));
    }

    private void restore(HookFile file) throws IOException {
        Path folder = requireNonNull(file.path().getParent()).toRealPath();
        Path twin = folder.resolveSibling(folder.getFileName() + ".rekal");
        String name = file.path().getFileName().toString().replaceFirst("\\..*", "");
        String moved = Git.bytesOf("\"${0%/*}/../" + twin.getFileName() + "/" + name + "\"");
        if (!file.withoutRekal().equals(HookFile.SHEBANG + "[ ! -x " + moved + " ] || " + moved + " \"$@\"\n")) {
            file.restore(repository.environment());
            return;
        }
        Files.delete(file.path());
        if (Files.exists(twin.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
            Files.move(twin.resolve(name), file.path());
        }
        // The twin also has a link to each of the hook's neighbours.
        for (Path entry : SafeFiles.list(twin)) {
            if (!Files.isSymbolicLink(entry)
                    || !Files.readSymbolicLink(entry).equals(twin.relativize(folder.resolve(entry.getFileName())))) {
                return;
            }
        }
        SafeFiles.delete(twin);
    }

    /** Deletes the file if the user has added nothing. */
    private static void removeLefthookJobs(Path root) {
        Path file = root.resolve("lefthook-local.yml");
        String text = SafeFiles.read(file);
        if (text.contains(HookFile.NOTICE)) {
            String rest = text.replace(HookFile.NOTICE, "")
                    .replaceAll("(?m)^    rekal:\n      run: .*\n", "")
                    .replaceAll("(?m)^post-\\w+:\n  commands:\n(?! )", "");
            if (rest.isBlank()) {
                SafeFiles.delete(file);
            } else {
                SafeFiles.replace(file, rest);
            }
        }
    }
}
