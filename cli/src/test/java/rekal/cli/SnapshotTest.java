package rekal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class SnapshotTest extends Workshop {
    private static final long SEED = 20_269;
    private static final List<String> NAMES = List.of("a", "b c", "ü\n", "-d", ":e", "f.txt", "*");
    private static final List<String> MODES =
            List.of("rw-r--r--", "rwxr-xr-x", "rw-------", "r--r--r--", "rwx------", "rw-rw-r--");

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

    @Test
    void thawGivesTheSameBytesAndModesAndCanBeUndone() throws IOException {
        type(".gitattributes", "* text=auto ident\n");
        repository.git("config", "core.autocrlf", "true");
        repository.run("sh", "-c", "printf latin > \"$(printf 'caf\\351')\"").succeeded();
        Random random = new Random(SEED);
        for (int round = 0; round < 12; round++) {
            scramble(random);
            Map<String, String> frozen = tree(repository.folder);
            String id = repository.json("freeze").text("id");
            scramble(random);
            repository.run("sh", "-c", "printf " + round + " >> caf*").succeeded();
            Map<String, String> changed = tree(repository.folder);
            String staged = repository.git("ls-files", "--stage");

            String undo = repository.json("thaw", id, "--yes").text("undo");
            assertThat(tree(repository.folder))
                    .as("seed %d, round %d", SEED, round)
                    .isEqualTo(frozen);
            repository.rekal("thaw", undo, "--yes").succeeded();
            assertThat(tree(repository.folder))
                    .as("seed %d, round %d", SEED, round)
                    .isEqualTo(changed);
            assertThat(repository.git("ls-files", "--stage")).isEqualTo(staged);
        }
    }

    @Test
    void snapshotsAreOutOfGitsReachAndOutliveItsGc() {
        String blob = repository.git(
                "hash-object", type("private.txt", "not for the remote").toString());
        String id = repository.json("freeze", "-m", "first\n\ntry").text("id");
        assertThat(repository.run("git", "cat-file", "-e", blob).exitCode()).isNotZero();
        repository.git("clean", "-fdx");
        repository.git("gc", "--prune=now");
        assertThat(repository.rekal("freeze", "--list").out()).contains(id.substring(0, 12), "first");
        assertThat(repository.rekal("thaw", id, "--dry-run").out()).contains("restore  private.txt");
        assertThat(repository.answering("n\n", "thaw", id).exitCode()).isEqualTo(1);
        assertThat(repository.folder.resolve("private.txt")).doesNotExist();
        repository.answering("y\n", "thaw", "--at", "today").succeeded();
        assertThat(repository.folder.resolve("private.txt")).hasContent("not for the remote");

        Path object = repository.store().resolve("snapshots/objects/" + blob.substring(0, 2) + "/" + blob.substring(2));
        assertThat(repository.json("freeze", "--prune", "1d").get("pruned").items())
                .isEmpty();
        repository.rekal("verify").succeeded();
        assertThat(repository.json("freeze", "--prune", "0min").get("pruned").items())
                .hasSize(2);
        assertThat(repository
                        .run(
                                "git",
                                "--git-dir",
                                repository.store().resolve("snapshots").toString(),
                                "cat-file",
                                "-e",
                                blob)
                        .exitCode())
                .isNotZero();

        String again = repository.json("freeze").text("id");
        SafeFiles.delete(object);
        assertThat(repository.rekal("verify").out()).contains("snapshot " + again.substring(0, 12) + " is damaged");
        repository.rekal("freeze", "--delete", again).succeeded();
        repository.rekal("freeze").succeeded();
        repository.rekal("verify").succeeded();
    }

    @Test
    void deletesOnlyTheSnapshotsNamed() {
        type("notes.txt", "first\n");
        String first = repository.json("freeze").text("id");
        type("notes.txt", "second\n");
        String second = repository.json("freeze").text("id");
        assertThat(repository.rekal("freeze", "--delete", second, "ZZZZ").exitCode())
                .isEqualTo(2);
        assertThat(repository.rekal("freeze", "--prune", "2999-01-01").err()).contains("in the future");
        assertThat(repository.json("freeze", "--delete", second).get("pruned").items())
                .hasSize(1);
        assertThat(repository.rekal("freeze", "--list").out())
                .contains(first.substring(0, 12))
                .doesNotContain(second.substring(0, 12));
        repository.git("switch", "--quiet", "--create", "topic");
        assertThat(repository.answering("y\n", "thaw", first).succeeded().err()).contains("taken on main");
        assertThat(repository.folder.resolve("notes.txt")).hasContent("first");
    }

    @Test
    void ignoredFilesAreNeverTouched() {
        type(".gitignore", "old.env\n");
        type("old.env", "ignored then");
        type("new.env", "then");
        type("build", "a file then");
        String id = repository.json("freeze").text("id");
        type(".gitignore", "new.env\n*.o\n");
        type("new.env", "ignored now");
        SafeFiles.delete(repository.folder.resolve("build"));
        type("build/main.o", "ignored now");

        assertThat(repository.json("thaw", id, "--yes").get("skipped").texts())
                .containsExactly("build", "new.env", "old.env");
        assertThat(repository.folder.resolve("new.env")).hasContent("ignored now");
        assertThat(repository.folder.resolve("old.env")).hasContent("ignored then");
        assertThat(repository.folder.resolve("build/main.o")).exists();
    }

    @Test
    void thawKeepsToPathsOpensAWorktreeAndWaitsForAMerge() {
        ClaudeTranscript session = agentWrites("src/Retry.java", RETRY).assistant("The first way is written.");
        type("Retry.java", "one");
        Map<String, String> frozen = tree(repository.folder);
        String id = repository.json("freeze").text("id");
        session.time = Instant.now().plusMillis(1);
        session.human("Now try another way");
        type("src/Retry.java", CACHE);
        type("Retry.java", "two");
        assertThat(repository.rekal("diff", id).succeeded().out())
                .contains("Now try another way", "-one", "+two")
                .doesNotContain("first way");

        assertThat(repository
                        .rekal("thaw", id, "--yes", "--", "Retry.java")
                        .succeeded()
                        .out())
                .matches("(?s).*rekal resume \\w+ --turn 1\n");
        assertThat(repository.folder.resolve("Retry.java")).hasContent("one");
        assertThat(repository.folder.resolve("src/Retry.java")).hasContent(CACHE);
        assertThat(repository.rekal("thaw", id, "--yes", "--", "typo").exitCode())
                .isEqualTo(2);

        Sandbox.write(repository.folder.resolve(".git/MERGE_HEAD"), repository.git("rev-parse", "HEAD"));
        assertThat(repository.rekal("thaw", id, "--yes").err()).contains("merge is under way");
        repository.rekal("thaw", id, "--worktree", "../beside").succeeded();
        assertThat(tree(repository.root.resolve("beside"))).isEqualTo(frozen);
        assertThat(repository.git("-C", "../beside", "status", "--short")).isEqualTo("?? Retry.java\n?? src/");
    }

    @Test
    void watchFreezesAtEachCapture() {
        agentWrites("Retry.java", RETRY);
        repository.rekal("watch", "--once", "--freeze").succeeded();
        assertThat(repository.json("freeze", "--list").get("snapshots").items()).hasSize(1);
    }

    @Test
    void asOfGivesWhatWasKnownThen() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY).assistant("Backoff with jitter.");
        String first = commit("Retry");
        repository.checkpoint();
        writes(next(session).human("Now the zeppelin cache"), "Cache.java", CACHE);
        String second = commit("Cache");
        repository.checkpoint();

        assertThat(repository.found("zeppelin", "--as-of", first)).isEmpty();
        assertThat(repository.found("zeppelin", "--as-of", "HEAD")).containsExactly(session.id);
        assertThat(repository.json("search", "jitter", "--as-of", first).toString())
                .contains(first)
                .doesNotContain(second, "zeppelin", "Cache.java");
        assertThat(repository.json("show", session.id, "--as-of", first).toString())
                .contains("Retry.java", "\"turn_count\":2")
                .doesNotContain("zeppelin", "Cache.java");
        assertThat(repository
                        .json("show", session.id, "--as-of", first)
                        .get("turns")
                        .items())
                .hasSize(2);
        assertThat(repository.rekal("show", session.id, "--as-of", "2026-01-01").exitCode())
                .isEqualTo(1);
        assertThat(repository.json("log", "--as-of", first).toString())
                .contains(first)
                .doesNotContain(second);
        assertThat(repository.rekal("log", "--as-of", "soon").err()).contains("neither a commit nor a time");
        String checkpoint = repository
                .rows("SELECT id FROM checkpoints WHERE git_sha = '" + second + "'")
                .getFirst();
        assertThat(repository.rekal("diff", first, checkpoint).succeeded().out())
                .contains("zeppelin", "+++ b/Cache.java")
                .doesNotContain("jitter");
    }

    @Test
    void aFileThatTheUndoCouldNotBringBackIsNotOverwritten() throws IOException {
        type("big", "small");
        String id = repository.json("freeze").text("id");
        String text = IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(Collectors.joining("\n"));
        String blob = repository.git("hash-object", type("big", text).toString());
        repository.rekal("freeze").succeeded();
        Path object = repository.store().resolve("snapshots/objects/" + blob.substring(0, 2) + "/" + blob.substring(2));
        SafeFiles.replace(object, Arrays.copyOf(Files.readAllBytes(object), 2000), null);
        assertThat(repository.rekal("thaw", id, "--yes").err()).contains("is damaged, so nothing was changed");
        assertThat(repository.folder.resolve("big")).hasContent(text);
    }
}
