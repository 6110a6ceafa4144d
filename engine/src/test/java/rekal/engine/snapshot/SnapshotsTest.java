package rekal.engine.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.testkit.Sandbox;

class SnapshotsTest extends InEngineRepository {
    private static final long SEED = 20_269;
    private static final List<String> NAMES = List.of("a", "b c", "ü\n", "-d", ":e", "f.txt", "*");
    private static final List<String> MODES =
            List.of("rw-r--r--", "rwxr-xr-x", "rw-------", "r--r--r--", "rwx------", "rw-rw-r--");

    @Test
    @Tag("long")
    void thawGivesTheSameBytesAndModesAndCanBeUndone() throws IOException {
        type(".gitattributes", "* text=auto ident\n");
        repository.git("config", "core.autocrlf", "true");
        repository.run("sh", "-c", "printf latin > \"$(printf 'caf\\351')\"").succeeded();
        Random random = new Random(SEED);
        for (int round = 0; round < 12; round++) {
            scramble(random);
            Map<String, String> frozen = tree(repository.folder);
            Frozen snapshot = freeze();
            scramble(random);
            repository.run("sh", "-c", "printf " + round + " >> caf*").succeeded();
            Map<String, String> changed = tree(repository.folder);
            String staged = repository.git("ls-files", "--stage");

            Frozen undo = thaw(snapshot).undo();
            assertThat(tree(repository.folder))
                    .as("seed %d, round %d", SEED, round)
                    .isEqualTo(frozen);
            thaw(undo);
            assertThat(tree(repository.folder))
                    .as("seed %d, round %d", SEED, round)
                    .isEqualTo(changed);
            assertThat(repository.git("ls-files", "--stage")).isEqualTo(staged);
        }
    }

    @Test
    void ignoredFilesAreNeverTouched() {
        type(".gitignore", "old.env\n");
        type("old.env", "ignored then");
        type("new.env", "then");
        type("build", "a file then");
        Frozen snapshot = freeze();
        type(".gitignore", "new.env\n*.o\n");
        type("new.env", "ignored now");
        SafeFiles.delete(repository.folder.resolve("build"));
        type("build/main.o", "ignored now");

        assertThat(thaw(snapshot).skipped()).containsExactly("build", "new.env", "old.env");
        assertThat(repository.folder.resolve("new.env")).hasContent("ignored now");
        assertThat(repository.folder.resolve("old.env")).hasContent("ignored then");
        assertThat(repository.folder.resolve("build/main.o")).exists();
    }

    @Test
    void aFileThatTheUndoCouldNotBringBackIsNotOverwritten() throws IOException {
        type("big", "small");
        Frozen snapshot = freeze();
        String text = IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(Collectors.joining("\n"));
        String blob = repository.git("hash-object", type("big", text).toString());
        freeze();
        Path object = repository.store().resolve("snapshots/objects/" + blob.substring(0, 2) + "/" + blob.substring(2));
        SafeFiles.replace(object, Arrays.copyOf(Files.readAllBytes(object), 2000), null);
        assertThatThrownBy(() -> thaw(snapshot))
                .isInstanceOf(RekalException.class)
                .hasMessageContaining("is damaged, so nothing was changed");
        assertThat(repository.folder.resolve("big")).hasContent(text);
    }

    @Test
    void aNewWorktreeHasTheSameBytesAndModes() throws IOException {
        repository.commit("README");
        scramble(new Random(SEED));
        Map<String, String> frozen = tree(repository.folder);
        Frozen snapshot = freeze();
        type("README", "changed");

        Path worktree = repository.root.resolve("worktree");
        new Snapshots(repository.open()).openInWorktree(snapshot, worktree, false);

        assertThat(tree(worktree)).isEqualTo(frozen);
    }

    private Frozen freeze() {
        return new Snapshots(repository.open()).freeze("", () -> {});
    }

    private ThawResult thaw(Frozen snapshot) {
        return new Snapshots(repository.open()).thaw(snapshot, List.of());
    }

    private Path type(String file, String text) {
        return Sandbox.write(repository.folder.resolve(file), text);
    }

    private Map<String, String> tree(Path root) {
        Map<String, String> files = new TreeMap<>();
        Sandbox.filesIn(root).stream()
                .filter(file -> !file.startsWith(root.resolve(".git")))
                .forEach(file -> files.put(
                        root.relativize(file).toUri().getRawPath(),
                        Sandbox.unchecked(() -> Files.isSymbolicLink(file)
                                ? "-> " + Files.readSymbolicLink(file)
                                : PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                                        + Files.readString(file, ISO_8859_1))));
        return files;
    }

    private void scramble(Random random) throws IOException {
        for (int step = 0; step < 8; step++) {
            Path file = repository.folder;
            for (int depth = random.nextInt(3); depth >= 0; depth--) {
                if (!Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
                    SafeFiles.delete(file);
                }
                file = Files.createDirectories(file).resolve(NAMES.get(random.nextInt(NAMES.size())));
            }
            int action = random.nextInt(6);
            if (action > 0 || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                SafeFiles.delete(file);
                byte[] bytes = new byte[random.nextInt(40)];
                random.nextBytes(bytes);
                switch (action) {
                    case 1 -> Files.createSymbolicLink(file, Path.of("nowhere", "at-" + step));
                    case 2 -> Files.writeString(file, "$Id$ windows\r\nlines\r\n");
                    case 3 -> {}
                    default -> Files.write(file, bytes);
                }
            }
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                Files.setPosixFilePermissions(
                        file, PosixFilePermissions.fromString(MODES.get(random.nextInt(MODES.size()))));
            }
            if (step == 3) {
                repository.git("add", "--all");
            }
        }
    }
}
