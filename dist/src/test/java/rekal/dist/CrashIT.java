package rekal.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Whatever is killed, and however many run at once, nothing is lost or doubled. */
@Tag("long")
class CrashIT {
    private static final long SEED = 20_261;
    private static final int KILLED = 137;

    @TempDir
    Path directory;

    private final Random random = new Random(SEED);
    private final List<ClaudeTranscript> sessions = new ArrayList<>();
    private Installed sandbox;
    private int turns;

    @BeforeEach
    void initialize() {
        sandbox = new Installed(directory, "repo");
        sandbox.git("config", "rekal.background", "false");
        sandbox.git("remote", "add", "origin", "https://example.com/team/repo");
        sandbox.commit("a.txt");
        sandbox.rekal("init").succeeded();
        IntStream.range(0, 8).forEach(_ -> sessions.add(sandbox.claude()));
    }

    private void grow() {
        sessions.forEach(session -> session.human("marker" + turns++ + " asks")
                .assistant("marker" + turns++ + " answers " + "at length ".repeat(random.nextInt(30))));
    }

    @Test
    void killingAtRandomMoments() throws InterruptedException {
        sandbox.useRealModel();
        grow();
        long start = System.nanoTime();
        sandbox.rekal("checkpoint").succeeded();
        long wholeRun = System.nanoTime() - start;

        int kills = 0;
        for (int round = 0; round < 12 || (kills < 6 && round < 60); round++) {
            grow();
            Process process = sandbox.start(round % 3 == 2 ? "index" : "checkpoint");
            process.waitFor(random.nextLong(wholeRun / 5, wholeRun), TimeUnit.NANOSECONDS);
            int exitCode = process.destroyForcibly().waitFor();
            assertThat(exitCode).as("seed %d, round %d", SEED, round).isIn(0, KILLED);
            kills += exitCode == KILLED ? 1 : 0;
            // The machine may be faster now than when the whole run was timed.
            wholeRun = exitCode == KILLED ? wholeRun : wholeRun * 3 / 4;
        }
        assertThat(kills).as("kills that landed").isGreaterThanOrEqualTo(6);
        sandbox.rekal("checkpoint").succeeded();

        assertWhole();
        assertTheCopyRestores();
    }

    @Test
    void eightAtOnce() throws InterruptedException {
        sandbox.useRealModel();
        for (int round = 0; round < 2; round++) {
            grow();
            for (Process process : IntStream.range(0, 8)
                    .mapToObj(i -> sandbox.start(i % 3 == 2 ? "index" : "checkpoint"))
                    .toList()) {
                assertThat(process.waitFor()).isZero();
            }
        }

        assertWhole();
        assertThat(sandbox.json("query", "SELECT count(*) n FROM checkpoints").number("n"))
                .isEqualTo(2);
        assertTheCopyRestores();
    }

    @Test
    void aForgetThatIsKilledLeavesTheOldLedgerOrTheNew() throws InterruptedException {

        grow();
        sandbox.rekal("checkpoint").succeeded();
        long start = System.nanoTime();
        sandbox.rekal("forget", sessions.getFirst().id, "--yes").succeeded();
        long wholeRun = System.nanoTime() - start;
        int kills = 0;
        for (ClaudeTranscript session : sessions.subList(1, sessions.size())) {
            Process process = sandbox.start("forget", session.id, "--yes");
            process.waitFor(random.nextLong(wholeRun / 2, wholeRun), TimeUnit.NANOSECONDS);
            boolean landed = process.destroyForcibly().waitFor() == KILLED;
            kills += landed ? 1 : 0;
            wholeRun = landed ? wholeRun : wholeRun * 2 / 3;
            sandbox.rekal("verify").succeeded();
            assertThat(sandbox.json("show", session.id).get("turns").items().stream()
                            .map(turn -> turn.text("content").equals("[FORGOTTEN]"))
                            .toList())
                    .as("seed " + SEED)
                    .isIn(List.of(true, true), List.of(false, false));
        }
        assertThat(kills).as("kills that landed").isPositive();

        sessions.forEach(session -> sandbox.rekal("forget", session.id, "--yes").succeeded());
        assertThat(Sandbox.filesIn(sandbox.home.resolve(".local/share/rekal")))
                .filteredOn(file -> file.toString().contains(".gz"))
                .isNotEmpty()
                .allSatisfy(file -> {
                    try (InputStream text = new GZIPInputStream(Files.newInputStream(file))) {
                        assertThat(text).asString(UTF_8).doesNotContain("marker");
                    }
                });
        assertTheCopyRestores();
    }

    @Test
    void aRestoreThatIsKilledIsFinishedByTheNext() throws InterruptedException {
        grow();
        sandbox.rekal("checkpoint").succeeded();
        long wholeRun = assertTheCopyRestores();

        int kills = 0;
        for (int round = 0; round < 8; round++) {
            SafeFiles.delete(sandbox.store());
            Process process = sandbox.start("init");
            process.waitFor(random.nextLong(wholeRun / 3, wholeRun), TimeUnit.NANOSECONDS);
            boolean landed = process.destroyForcibly().waitFor() == KILLED;
            kills += landed ? 1 : 0;
            wholeRun = landed ? wholeRun : wholeRun * 3 / 4;
        }

        assertThat(kills).as("kills that landed").isPositive();
        sandbox.rekal("init").succeeded();
        assertThat(sandbox.json("query", "SELECT count(*) n FROM turns").number("n"))
                .isEqualTo(turns);
        assertThat(SafeFiles.list(sandbox.home.resolve(".local/share/rekal/copies")))
                .hasSize(1);
    }

    /** Leaves neither a store nor a transcript, and has {@code init} bring the turns back. Returns its nanoseconds. */
    private long assertTheCopyRestores() {
        String[] query = {"query", "--json", "SELECT session_id, turn_index, content FROM turns ORDER BY ALL"};
        String before = sandbox.rekal(query).succeeded().out();
        List.of(sandbox.store(), sandbox.home.resolve(".claude")).forEach(SafeFiles::delete);
        sandbox.git("update-ref", "-d", "refs/rekal/receipt");
        long start = System.nanoTime();
        sandbox.rekal("init").succeeded();
        long nanos = System.nanoTime() - start;
        sandbox.rekal("verify").succeeded();
        assertThat(sandbox.rekal(query).out()).as("seed " + SEED).isEqualTo(before);
        return nanos;
    }

    @Test
    void whatIsNoCacheIsSyncedBeforeAndAfterItsRename() {
        assumeTrue(sandbox.run("sh", "-c", "strace -o /dev/null true").exitCode() == 0, "needs strace");

        sandbox.claude().human("plumtreewinter");
        Path trace = sandbox.root.resolve("trace");

        sandbox.run(
                        "strace",
                        "-f",
                        "--seccomp-bpf",
                        "-y",
                        "-o",
                        trace.toString(),
                        "-e",
                        "trace=/^(fsync|rename.*)$",
                        "sh",
                        "-c",
                        "rm .git/hooks/reference-transaction && \"$0\" init && echo plumtreewinter | \"$0\" forget --text --yes",
                        sandbox.program)
                .succeeded();

        for (String file : List.of("hooks/reference-transaction", "rekal/key", "rekal/forgotten", "rekal/data.db")) {
            String folder = file.substring(0, file.indexOf('/'));
            assertThat(Sandbox.read(trace))
                    .as(file)
                    .containsPattern("(?s)fsync\\(\\d+<([^>\n]+)>.*rename[^\n]*\"\\1\"[^\n]*/" + file
                            + "\".*fsync\\(\\d+<[^>\n]*/" + folder + ">");
        }
    }

    private void assertWhole() {
        Json counts = sandbox.json(
                "query",
                "SELECT count(*) all_turns, count(DISTINCT content) texts, count(DISTINCT (session_id, turn_index)) places,"
                        + " (SELECT sum(last_turn - first_turn + 1) FROM checkpoint_sessions) at_commits FROM turns");
        assertThat(counts.fields().values())
                .as("seed " + SEED)
                .extracting(Json::number)
                .containsOnly((long) turns);
        String[] search = {"search", "marker3", "marker" + (turns - 1), "asks", "--mode", "keyword", "-n", "8"};
        String caughtUp = sandbox.json(search).toString();

        Json rebuilt = sandbox.json("index");

        assertThat(sandbox.json(search).toString()).isEqualTo(caughtUp);
        assertThat(rebuilt.number("sessions")).isEqualTo(sessions.size());
        assertThat(rebuilt.number("embedded")).isEqualTo(rebuilt.number("passages"));
    }
}
