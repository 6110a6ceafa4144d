package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.CommitQueue;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** The worker is a cache: one a store, quiet, and never needed. */
@Tag("long")
class WorkerIT {
    @TempDir
    Path directory;

    private Installed sandbox;
    private Path store;

    @BeforeEach
    void initialize() {
        sandbox = new Installed(directory, "repo");
        sandbox.commit("a.txt");
        store = sandbox.store();
    }

    @AfterEach
    void stop() {
        sandbox.close();
    }

    private long startWorker() {
        sandbox.rekal("init").succeeded();
        sandbox.rekal("search", "anything");
        return awaitWorker();
    }

    private long awaitWorker() {
        Installed.await("the worker listens", () -> Files.exists(store.resolve("worker.sock")));
        return Long.parseLong(Sandbox.read(store.resolve("worker.pid")).strip());
    }

    private static void awaitExit(long pid) {
        // Without an init process that reaps, as in a container, an ended process stays listed with no command.
        Installed.await(
                "the worker has ended",
                () -> ProcessHandle.of(pid)
                        .flatMap(process -> process.info().command())
                        .isEmpty());
    }

    private void awaitEmptyQueue() {
        Installed.await("the queue is empty", () -> new CommitQueue(new Store(store)).size() == 0);
    }

    @Test
    void aLauncherThatCannotAskTheSocketStartsNoSecondJvm() {
        startWorker();
        Path bin = sandbox.root.resolve("bin");
        Sandbox.script(bin.resolve("curl"), "#!/bin/sh\nexit 127\n");
        Sandbox.script(bin.resolve("date"), "#!/bin/sh\necho 1\n");
        // A JVM would fail on this option.
        List<String> command =
                List.of("env", "PATH=" + bin, "REKAL_JAVA_OPTIONS=-XX:+NoSuchOption", sandbox.program, "worker");

        assertThat(sandbox.run(store, command)).isEqualTo(new Output(0, "", ""));
        assertThat(store.resolve("worker.starting")).doesNotExist();
    }

    @Test
    void twentyStartedAtOnceLeaveOne() {
        sandbox.rekal("init").succeeded();
        sandbox.rekal("stop").succeeded();

        List<Process> started = IntStream.range(0, 20)
                .mapToObj(_ -> Sandbox.unchecked(() -> sandbox.builder(store, List.of(sandbox.program, "worker"))
                        .start()))
                .toList();

        Installed.await(
                "nineteen have left",
                () -> started.stream().filter(Process::isAlive).count() <= 1);
        assertThat(started)
                .filteredOn(Process::isAlive)
                .extracting(Process::pid)
                .containsExactly(awaitWorker());
        assertThat(sandbox.rekal("stop").succeeded().out()).contains("has stopped");
        Installed.await("the last has left", () -> started.stream().noneMatch(Process::isAlive));
        assertThat(sandbox.json("status").get("worker_pid").isPresent()).isFalse();
    }

    @Test
    void itIsPrivateHoldsNothingOfItsCommitAndSleeps() throws IOException, InterruptedException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self")), "needs /proc");
        sandbox.rekal("init").succeeded();
        sandbox.rekal("stop").succeeded();
        sandbox.claude().human("pelican");

        // The commit's output is read to its end, which would never come if the worker held the pipe.
        sandbox.run("sh", "-c", "git commit --allow-empty -m x 7>&1").succeeded();
        Path process = Path.of("/proc/" + awaitWorker());
        awaitEmptyQueue();

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store)))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store.resolve("worker.sock"))))
                .isEqualTo("rw-------");
        for (String stream : List.of("0", "1", "2")) {
            assertThat(Files.readSymbolicLink(process.resolve("fd/" + stream))).hasToString("/dev/null");
        }
        String[] stat = Sandbox.read(process.resolve("stat")).split(" ");
        assertThat(stat[5]).as("its session").isEqualTo(stat[0]);
        Installed.await("two seconds pass with no work", () -> {
            List<String> before = processorTime(process);
            LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
            return processorTime(process).equals(before);
        });
    }

    private static List<String> processorTime(Path process) {
        return List.of(Sandbox.read(process.resolve("stat")).split(" ")).subList(13, 15);
    }

    @Test
    @Needs("curl")
    void everyWayToAskGivesTheSameAnswer() {
        sandbox.useRealModel();
        String id = sandbox.claude()
                .human("Why does the pelican test fail?\n.\nÄ 'quoted' $HOME")
                .assistant("The clock is frozen.")
                .id;
        startWorker();
        sandbox.claude().human("Feed the albatross.");
        sandbox.commit("b.txt");
        sandbox.rekal("index").succeeded();
        List<List<String>> commands = List.of(
                List.of("search", "pelican's  \"test fail\"", "", "--json"),
                List.of("search", "seabird"),
                List.of("search", "--mode", "keyword", "absent"),
                List.of("search", "--bogus"),
                List.of("show", id),
                List.of("log"));
        Supplier<List<Output>> ask = () -> commands.stream()
                .map(command -> sandbox.rekal(command.toArray(String[]::new)))
                .toList();
        String path = sandbox.variables.get("PATH");

        // No JVM can start with this option, so these answers are the worker's.
        sandbox.variables.put("REKAL_JAVA_OPTIONS", "-XX:Nonsense");
        List<Output> warm = ask.get();
        sandbox.variables.put("PATH", pathOf("git", "env", "curl"));
        List<Output> throughCurl = ask.get();
        sandbox.variables.remove("REKAL_JAVA_OPTIONS");
        sandbox.variables.put("PATH", pathOf("git"));
        List<Output> withNoClient = ask.get();
        sandbox.variables.put("PATH", path);
        sandbox.git("config", "rekal.background", "false");
        sandbox.rekal("stop").succeeded();

        assertThat(warm).extracting(Output::exitCode).containsExactly(0, 0, 1, 2, 0, 0);
        assertThat(ask.get()).isEqualTo(warm).isEqualTo(throughCurl).isEqualTo(withNoClient);
        assertThat(store.resolve("worker.pid")).doesNotExist();
    }

    private String pathOf(String... programs) {
        Path folder = sandbox.root.resolve("only-" + String.join("-", programs));
        for (String program : programs) {
            Path found = Sandbox.onPath(program).orElseThrow();
            Sandbox.unchecked(() ->
                    Files.createSymbolicLink(Files.createDirectories(folder).resolve(program), found));
        }
        return folder.toString();
    }

    @Test
    void itSeesSettingsChange() {
        sandbox.useRealModel();
        sandbox.claude().human("pelican");
        long pid = startWorker();
        sandbox.rekal("index").succeeded();
        assertThat(sandbox.json("search", "pelican").text("mode")).isEqualTo("hybrid");

        sandbox.git("config", "rekal.model", "none");

        assertThat(sandbox.json("search", "pelican").text("mode")).isEqualTo("keyword");
        assertThat(sandbox.json("status").number("worker_pid")).isEqualTo(pid);
    }

    @Test
    void aKilledWorkerCostsNothing() {
        ClaudeTranscript session = sandbox.claude().human("pelican");
        long pid = startWorker();

        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        awaitExit(pid);
        session.human("albatross");
        sandbox.commit("b.txt");

        assertThat(sandbox.rekal("search", "albatross").succeeded().out()).contains("human: albatross");
        Installed.await("another has started", () -> sandbox.json("status").number("worker_pid") > 0);
    }

    @Test
    void itIsTrustedWithARepositoryThatOnlyTheCommittersVariablesTrust() {
        sandbox.rekal("init").succeeded();
        sandbox.rekal("stop").succeeded();
        sandbox.variables.putAll(Map.of(
                "GIT_TEST_ASSUME_DIFFERENT_OWNER",
                "1",
                "GIT_CONFIG_COUNT",
                "1",
                "GIT_CONFIG_KEY_0",
                "safe.directory",
                "GIT_CONFIG_VALUE_0",
                sandbox.folder.toString()));
        sandbox.claude().human("pelican");

        sandbox.commit("b.txt");

        awaitEmptyQueue();
        assertThat(sandbox.json("status").number("turns")).isEqualTo(1);
    }

    @Test
    void aFreezeThatOutlastsTheWaitForASearchRunsOnce() throws InterruptedException {
        startWorker();
        Process freeze;
        try (FileMutex.Held _ = new FileMutex(store.resolve("snapshots.lock")).exclusive()) {
            freeze = sandbox.start("freeze");
            assertThat(freeze.waitFor(11, TimeUnit.SECONDS)).isFalse();
        }

        assertThat(freeze.waitFor()).isZero();
        assertThat(sandbox.json("freeze", "--list").get("snapshots").items()).hasSize(1);
    }

    @Test
    @Needs("prlimit")
    void itLeavesWhenItCanTakeNoMoreRequests() {
        sandbox.claude().human("pelican");
        long pid = startWorker();
        sandbox.rekal("search", "pelican").succeeded();

        sandbox.run("prlimit", "--pid", Long.toString(pid), "--nofile=3").succeeded();

        sandbox.rekal("search", "pelican");
        awaitExit(pid);
        sandbox.rekal("search", "pelican").succeeded();
    }

    @Test
    void aLongRebaseIsOnePass() {
        sandbox.run(
                        "sh",
                        "-c",
                        "git checkout -qb topic && for n in $(seq 200); do echo $n >>n.txt; git add n.txt; git commit -qm $n; done")
                .succeeded();
        sandbox.git("checkout", "--quiet", "main");
        sandbox.commit("b.txt");
        startWorker();
        sandbox.claude().human("Rebase the topic branch.");

        sandbox.git("rebase", "--quiet", "main", "topic");
        awaitEmptyQueue();

        assertThat(sandbox.json(
                        "query", "SELECT (SELECT count(*) FROM batches) AS batches, count(*) AS turns FROM turns"))
                .hasToString("{\"batches\":1,\"turns\":1}");
        assertThat(sandbox.json("status").get("problems").items()).isEmpty();
    }

    @Test
    void itLeavesWhenIdleIfItMayNotDoze() {
        sandbox.variables.put("REKAL_DOZE_SECONDS", "0");
        sandbox.variables.put("REKAL_IDLE_SECONDS", "2");

        awaitExit(startWorker());

        assertThat(Sandbox.read(store.resolve("log"))).contains("it was idle");
        assertThat(store.resolve("worker.sock")).doesNotExist();
    }

    @Test
    void itLeavesWhenItsStoreIsGone() {
        long pid = startWorker();

        sandbox.run("rm", "-rf", store.toString());

        awaitExit(pid);
        assertThat(store.resolve("data.db")).doesNotExist();
    }

    @Test
    void itLeavesWhenRekalIsUpgraded() {
        Path prefix = sandbox.root.resolve("prefix");
        sandbox.install(prefix);
        long pid = startWorker();

        sandbox.install(prefix);

        awaitExit(pid);
        assertThat(Sandbox.read(store.resolve("log"))).contains("rekal was upgraded");
    }

    @Test
    void aReadOnlyStoreIsSearched() {
        sandbox.git("config", "rekal.background", "false");
        sandbox.useRealModel();
        String id = sandbox.claude().human("pelican").id;
        sandbox.rekal("init").succeeded();
        sandbox.rekal("index").succeeded();
        sandbox.git("config", "rekal.background", "true");
        Sandbox.write(store.resolve("queue/waiting"), "commit=" + sandbox.git("rev-parse", "HEAD") + "\nend\n");
        // Root may write anywhere, unless it gives that right up.
        List<String> prefix = sandbox.run("id", "-u").out().strip().equals("0")
                ? List.of("setpriv", "--bounding-set=-dac_override")
                : List.of("env");
        Function<String, Output> confined = arguments -> sandbox.run(
                sandbox.folder,
                Stream.concat(prefix.stream(), Stream.of("sh", "-c", arguments, sandbox.program))
                        .toList());
        sandbox.run("chmod", "-R", "a-w", store.toString()).succeeded();
        try {
            assumeTrue(
                    confined.apply("! touch .git/rekal/probe").exitCode() == 0,
                    "the store cannot be made read-only here");

            Output search = confined.apply("\"$0\" search --json pelican").succeeded();

            assertThat(search.out()).contains("\"mode\":\"hybrid\"", id);
            assertThat(search.err()).isEqualTo("rekal: 1 commit(s) are still waiting to be captured.\n");
            assertThat(confined.apply("\"$0\" show " + id).succeeded().out()).contains("pelican");
        } finally {
            sandbox.run("chmod", "-R", "u+w", store.toString());
        }
    }
}
