package rekal.engine.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/**
 * The entries in {@code info/exclude} that keep rekal's own files out of {@code git status}.
 *
 * <p>git overwrites an ignored file without a word, and an entry holds in every worktree. So a name is hidden only while each
 * untracked file of that name was made by rekal, and has nothing of anyone else's in it, and while no branch has that name.
 */
public record Excludes(Repository repository) {
    private static final String COMMENT = HookFile.MARK.strip() + "\n";
    private static final Pattern ENTRY = Pattern.compile("(?d)" + COMMENT + "/(.*)\n");

    private Path file() {
        return repository.commonDir().resolve("info/exclude");
    }

    /** Hides a file that rekal is about to make, if it is in the work tree and no worktree or branch has another of that name. */
    public void addNew(Path path) {
        nameOf(path)
                .filter(name -> !has(path)
                        && repository.workTrees().stream().noneMatch(root -> isUntracked(root, name))
                        && !mayBeOnABranch(name))
                .ifPresent(name -> write(entryFor(name) + read()));
    }

    public void remove(Path path) {
        nameOf(path).filter(_ -> has(path)).ifPresent(name -> write(read().replace(entryFor(name), "")));
    }

    boolean has(Path path) {
        return nameOf(path).filter(name -> read().contains(entryFor(name))).isPresent();
    }

    /** Whether git does ignore a file, by whichever rule. */
    public boolean isIgnored(Path path) {
        return repository
                .git()
                .run("check-ignore", "--quiet", "--", path.toString())
                .succeeded();
    }

    /**
     * Takes back each entry that hides nothing, something that is not rekal's alone, or a name that a branch has.
     *
     * @param isRekalsAlone says so of a file that is no git hook, given the root of its work tree and its path
     */
    public void keepOnly(BiPredicate<Path, Path> isRekalsAlone) {
        String text = read();
        List<Path> roots = text.contains(COMMENT) ? repository.workTrees() : List.of();
        if (roots.isEmpty()) {
            return;
        }
        BiPredicate<Path, Path> isOwn = (root, path) -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
                && path.toFile().length() > 0
                && (new HookFile(path).isRekalsAlone() || isRekalsAlone.test(root, path));
        // Written even if nothing changes: the hook script looks only at files that are newer than this one.
        write(ENTRY.matcher(text).replaceAll(entry -> {
            String name = new String(entry.group(1).replaceAll("\\\\(.)", "$1").getBytes(ISO_8859_1), UTF_8);
            boolean needed = false;
            for (Path root : roots) {
                if (isOwn.test(root, root.resolve(name))) {
                    needed = true;
                } else if (isUntracked(root, name)) {
                    return "";
                }
            }
            return needed && !mayBeOnABranch(name) ? Matcher.quoteReplacement(entry.group()) : "";
        }));
    }

    void removeAll() {
        String text = read();
        if (text.contains(COMMENT)) {
            write(ENTRY.matcher(text).replaceAll(""));
        }
    }

    /** Whether some branch has a file of that name. True if git cannot tell, as in a partial clone. */
    private boolean mayBeOnABranch(String name) {
        Git git = repository.git();
        String format = "--format=%(objectname):" + name.replace("%", "%%");
        String files =
                git.run("for-each-ref", format, "refs/heads", "refs/remotes").output();
        Git.Result found = git.feed(files, "cat-file", "--batch-check=found");
        return !found.succeeded() || found.lines().contains("found");
    }

    private boolean isUntracked(Path root, String name) {
        return Files.exists(root.resolve(name), LinkOption.NOFOLLOW_LINKS)
                && !repository
                        .in(root)
                        .git()
                        .run("ls-files", "--error-unmatch", "--", ":(literal)" + name)
                        .succeeded();
    }

    private Optional<String> nameOf(Path path) {
        return Optional.ofNullable(repository.workTree())
                .filter(root -> path.startsWith(root) && !path.startsWith(repository.commonDir()))
                .map(root -> root.relativize(path).toString());
    }

    private static String entryFor(String name) {
        return COMMENT + "/" + Git.bytesOf(name).replaceAll("[\\\\*?\\[]", "\\\\$0") + "\n";
    }

    /** One character for each byte, so that the user's lines are written back as they were. */
    private String read() {
        return new HookFile(file()).text();
    }

    private void write(String text) {
        try {
            SafeFiles.createFolder(repository.commonDir().resolve("info"));
            SafeFiles.replace(Files.exists(file()) ? file().toRealPath() : file(), text.getBytes(ISO_8859_1), null);
        } catch (IOException cause) {
            throw RekalException.cannot("write " + file(), cause);
        }
    }
}
