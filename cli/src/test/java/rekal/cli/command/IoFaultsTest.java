package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.IoSteps;
import rekal.capture.json.JsonText;
import rekal.capture.redact.Redactor;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.cli.TestRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/**
 * Makes one write, sync, rename or deletion of a command fail, for one step after another. After each, the store must verify, hold
 * what the command said it had done, and reach the clean result when the command is run again.
 *
 * <p>Of steps that do the same to the same kind of file, such as the statements of a transaction, the seed picks one.
 * {@code -Drekal.everyStep} takes them all.
 */
@Tag("long")
class IoFaultsTest extends InRepository {
    private static final long SEED = Long.getLong("rekal.seed", 20_265);
    private static final String SECRET = "plumtreewinter";

    private Timeline timeline;
    private Path remote;

    @BeforeEach
    void addRemote() {
        timeline = new Timeline(repository);
        remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
        repository.git("push", "--quiet", "--set-upstream", "origin", "main");
    }

    /** Captures one exchange, whose every turn and line has a word in it, at its commit. */
    private ClaudeTranscript work(String word) {
        ClaudeTranscript session = timeline.next(repository.claude()).human("Please write the " + word + " class");
        timeline.writes(session, word + ".java", "final class " + word + "WithALongEnoughName {}\n");
        timeline.next(session).assistant("The " + word + " class is written, because it was asked for.");
        timeline.commit("Add a class");
        repository.checkpoint();
        return session;
    }

    /** Changes a sandbox to a new clone, in which rekal is set up. */
    private void enterClone(TestRepository sandbox) {
        sandbox.folder = sandbox.root;
        sandbox.git("clone", "--quiet", "file://" + remote, "clone");
        sandbox.folder = sandbox.root.resolve("clone");
        sandbox.rekal("init").succeeded();
    }

    private void push() {
        repository.git("push", "--quiet");
        repository.rekal("push", "--yes").succeeded();
    }

    /** The text of every file in the user's data folder, decompressed. */
    private String dataFolder() {
        return repository
                .run("find", repository.home + "/.local/share/rekal", "-type", "f", "-exec", "gzip", "-dcf", "{}", ";")
                .succeeded()
                .out();
    }

    private List<String> stored() {
        return repository.texts("""
                SELECT concat_ws(' ', turn_index, content) FROM turns UNION ALL SELECT concat_ws(' ', call_order, path, outcome) FROM tool_calls
                UNION ALL SELECT concat_ws(' ', git_sha, first_turn, last_turn) FROM checkpoints JOIN checkpoint_sessions ON id = checkpoint_id ORDER BY 1""");
    }

    /** What the copies hold, once {@code status} has caught up with a write that failed. */
    private List<String> copied() {
        repository.rekal("status").succeeded();
        return dataFolder()
                .lines()
                .map(JsonText::parse)
                .filter(row -> row.text("table").matches("turn_records|call_records|files_touched"))
                .map(row -> "copied " + row.text("content") + row.text("path") + row.text("file_path"))
                .sorted()
                .toList();
    }

    private List<String> files() {
        return Sandbox.filesIn(repository.folder).stream()
                .filter(file -> !file.startsWith(repository.folder.resolve(".git")))
                .map(file -> file.getFileName() + ":" + Sandbox.read(file))
                .toList();
    }

    /** {@code afterFailure} checks what is left when the command has said that it failed. */
    private void failEachStep(Supplier<Output> command, Supplier<List<String>> state, Runnable afterFailure) {
        Path saved = SafeFiles.createFolder(directory.resolve("saved"));
        String live = "\"$0/" + repository.folder.getFileName() + "\" \"$0/home\"";
        Consumer<String> shell = script -> repository
                .run(directory, List.of("sh", "-c", script, repository.root.toString(), saved.toString()))
                .succeeded();
        shell.accept("cp -Rp " + live + " \"$1\"");
        List<String> steps = new CopyOnWriteArrayList<>();
        IoSteps.listening((step, path) -> nameOf(step, path).ifPresent(steps::add), command)
                .succeeded();
        List<String> clean = state.get();
        assertThat(steps).anyMatch(step -> step.startsWith("WRITE")).anyMatch(step -> step.startsWith("RENAME"));

        Random random = new Random(SEED);
        for (String name : new LinkedHashSet<>(steps)) {
            int count = Collections.frequency(steps, name);
            for (int occurrence : System.getProperty("rekal.everyStep") == null
                    ? new int[] {random.nextInt(count)}
                    : IntStream.range(0, count).toArray()) {
                shell.accept("rm -rf " + live + " && cp -Rp \"$1\"/* \"$0\"");
                AtomicInteger left = new AtomicInteger(occurrence);
                Output output = IoSteps.listening(
                        (step, path) -> {
                            if (nameOf(step, path).filter(name::equals).isPresent() && left.getAndDecrement() == 0) {
                                throw new IOException("injected");
                            }
                        },
                        command);
                String where = "seed %d, %s #%d: %s".formatted(SEED, name, occurrence, output);

                assertThat(output.err()).as(where).doesNotContain("unexpected failure");
                assertThat(repository.rekal("verify").exitCode()).as(where).isZero();
                if (output.exitCode() != 0) {
                    afterFailure.run();
                    assertThat(command.get().exitCode()).as(where).isLessThan(2);
                }
                assertThat(state.get()).as(where).isEqualTo(clean);
            }
        }
    }

    /** Empty for another test's step. Lucene's files count as one kind, and so do git's names for its own. */
    private Optional<String> nameOf(IoSteps.Step step, Path path) {
        return Optional.of(path)
                .filter(file -> file.startsWith(repository.root))
                .map(file -> step + " "
                        + repository
                                .root
                                .relativize(file)
                                .toString()
                                .replaceAll(
                                        "(?<=index/)(?:_|segments|pending).*|(?<=stage/|packs\\.new/|discarded/).*",
                                        "FILE")
                                .replaceAll("(?<=copies/)\\w+", "ID")
                                .replaceAll("\\p{XDigit}{12,}.*", "ID"));
    }

    @Test
    void capture() {
        timeline.writes(timeline.next(work("First")).human("Now the cache"), "Cache.java", Timeline.CACHE);
        timeline.commit("Cache");

        failEachStep(
                () -> repository.rekal("checkpoint"),
                () -> Stream.of(stored(), repository.found("cache"), copied())
                        .flatMap(List::stream)
                        .toList(),
                () -> assertThat(stored()).anyMatch(row -> row.contains("First")));
    }

    @Test
    void forget() {
        work(SECRET);
        Path own = repository.folder;
        enterClone(repository);
        repository.folder = own;

        failEachStep(
                () -> repository.answering(SECRET, "forget", "--text", "--yes"),
                () -> Stream.of(
                                List.of("in a copy: " + dataFolder().contains(SECRET)),
                                stored(),
                                copied(),
                                repository.found(SECRET, "--mode", "keyword"),
                                List.of(Redactor.of(repository.open()).redact(SECRET)))
                        .flatMap(List::stream)
                        .toList(),
                () -> assertThat(stored())
                        .hasSize(4)
                        .filteredOn(row -> row.contains(SECRET))
                        .size()
                        .isIn(0, 3));
        assertThat(dataFolder()).doesNotContain(SECRET);
    }

    @Test
    void restore() {
        work("First");
        repository.git("push", "--quiet");
        List<String> before = stored();
        List.of(repository.folder, repository.home.resolve(".claude")).forEach(SafeFiles::delete);
        repository.folder = repository.newRepository(repository.root.resolve("repo"));
        repository.git("pull", "--quiet", remote.toString(), "main");
        repository.rekal("init").succeeded();
        repository.git("remote", "add", "origin", remote.toString());

        failEachStep(
                () -> {
                    Output output = repository.rekal("init");
                    // It sets the clone up all the same, and says what is left to do.
                    return output.err().matches("(?s).*(cannot bring back|is behind).*")
                            ? new Output(2, output.out(), output.err())
                            : output;
                },
                () -> Stream.concat(stored().stream(), copied().stream().distinct())
                        .toList(),
                () -> assertThat(dataFolder()).contains("The First class is written"));
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void thaw() {
        Stream.of("changed", "deleted").forEach(name -> timeline.type(name, "frozen"));
        String id = repository.json("freeze").text("id");
        Stream.of("changed", "added").forEach(name -> timeline.type(name, "later"));
        SafeFiles.delete(repository.folder.resolve("deleted"));
        List<String> before = files();

        failEachStep(() -> repository.rekal("thaw", id, "--yes"), this::files, () -> {
            if (!files().equals(before)) {
                repository
                        .rekal(
                                "thaw",
                                repository
                                        .json("freeze", "--list")
                                        .get("snapshots")
                                        .items()
                                        .getFirst()
                                        .text("id"),
                                "--yes")
                        .succeeded();
                assertThat(files()).isEqualTo(before);
            }
        });
    }

    @Test
    void sync() {
        TestRepository teammate = new TestRepository(SafeFiles.createFolder(directory.resolve("teammate")), "unused");
        teammate.git("config", "--global", "user.email", "other@example.com");
        enterClone(teammate);
        work(SECRET);
        push();
        teammate.rekal("sync").succeeded();
        teammate.rekal("verify").succeeded();
        work("Second");
        repository.answering(SECRET, "forget", "--text", "--yes").succeeded();
        push();
        repository = teammate;

        failEachStep(
                () -> repository.rekal("sync"),
                this::stored,
                () -> assertThat(stored()).hasSizeBetween(3, 6).doesNotHaveDuplicates());
    }
}
