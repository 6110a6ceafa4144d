package rekal.bench.soak;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Kills the worker, awake or dozing, and commands at random while four worktrees of two repositories commit and searches run, then compares with one clean capture. */
public final class Soak {
    private static final long SEED = 20_268;
    private static final int KILLS = 200;
    private static final int KILLS_BETWEEN_LULLS = 20;
    private static final int WORKTREES = 2;
    private static final List<String> COMMANDS =
            List.of("checkpoint", "index", "freeze", "verify", "watch --once", "forget --redact --yes");
    private static final String TURNS =
            "SELECT native_id, turn_index, role, content, t.ts FROM turns t JOIN sessions s ON s.id = session_id ORDER BY ALL";

    private final Driver driver;
    private final List<Driver> repositories;
    private final ResultTable report;
    private final AtomicInteger commits = new AtomicInteger();
    private final AtomicInteger searches = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private int killedDozing;
    private volatile boolean inLull;
    private volatile boolean running = true;

    public Soak(Driver driver, ResultTable report) {
        this.driver = driver.with(Map.of("REKAL_IDLE_SECONDS", "1"));
        this.report = report;
        repositories = List.of(this.driver, this.driver.in(driver.corpus().sibling("soak2", null)));
    }

    public void run() {
        List<Thread> threads = new ArrayList<>();
        for (Driver repository : repositories) {
            repository.set("rekal.model", "minilm");
            repository.run("git", "commit", "--quiet", "--allow-empty", "-m", "Begin");
            repository.rekal("init");
            threads.add(Thread.ofPlatform().start(() -> search(repository)));
            for (int number = 0; number < WORKTREES; number++) {
                Path root = repository.corpus().folder().resolve("worktree" + number);
                repository.run("git", "worktree", "add", "--quiet", root.toString());
                threads.add(Thread.ofPlatform().start(() -> commit(root)));
            }
        }
        try {
            kill();
        } finally {
            running = false;
        }
        threads.forEach(thread -> Sandbox.unchecked(() -> thread.join(Duration.ofMinutes(1))));

        report.share("kills of a dozing worker", killedDozing, KILLS, 0);
        report.alone(
                "the times that a worker began to doze",
                repositories.stream().mapToDouble(Soak::dozes).sum(),
                "");
        repositories.forEach(this::compare);
        report.count(
                "commits and searches that failed meanwhile", failures.get(), commits.get() + (long) searches.get(), 0);
        repositories.forEach(Driver::close);
    }

    private static long dozes(Driver driver) {
        return SafeFiles.read(driver.store().resolve("log"))
                .lines()
                .filter(line -> line.endsWith("the worker dozes"))
                .count();
    }

    private void compare(Driver driver) {
        driver.rekal("checkpoint");
        Json verdict = JsonText.parse(driver.rekal("verify", "--json").output());
        List<String> survived =
                driver.rekal("query", "--json", TURNS).output().lines().toList();
        // With capture paused and no ledger, 'init' has nothing but the copy.
        driver.cool();
        driver.set("rekal.enabled", "false");
        Stream.of("data.db", "data.db.wal").map(driver.store()::resolve).forEach(SafeFiles::delete);
        driver.rekal("init");
        List<String> restored =
                driver.rekal("query", "--json", TURNS).output().lines().toList();
        driver.set("rekal.enabled", "true");
        driver.rekal("clean", "--purge", "--yes");
        driver.rekal("init");
        List<String> clean =
                driver.rekal("query", "--json", TURNS).output().lines().toList();
        report.count(
                KILLS + " kills during " + commits + " commits: problems in `verify`",
                verdict.get("problems").items().size(),
                verdict.number("batches"),
                0);
        report.count("turns that differ from a clean capture's", differences(clean, survived), clean.size(), 0);
        report.count("the same after a restore from the copy", differences(clean, restored), clean.size(), 0);
    }

    private static long differences(List<String> wanted, List<String> found) {
        return IntStream.range(0, Math.max(wanted.size(), found.size()))
                .filter(at -> at >= Math.min(wanted.size(), found.size())
                        || !wanted.get(at).equals(found.get(at)))
                .count();
    }

    private void commit(Path root) {
        ClaudeTranscript session = ClaudeTranscript.launched(driver.corpus().home(), root);
        for (int step = 0; running; step++) {
            session =
                    step % 25 == 24 ? ClaudeTranscript.launched(driver.corpus().home(), root) : session;
            session.time = Instant.now();
            String line = "waitUntilTheCacheIsWarm(" + commits.incrementAndGet() + ");\n";
            session.human("Step " + step + " fails when the cache is cold.")
                    .edit(Sandbox.write(root.resolve("step.txt"), line), line)
                    .assistant("It now waits, in step " + step + ".");
            finish(driver.start(root, "sh", "-c", "git add step.txt && git commit --quiet -m Step"), 0);
            Driver.pause(600);
            awaitEndOfLull();
        }
    }

    private void search(Driver driver) {
        while (running) {
            searches.incrementAndGet();
            finish(driver.startRekal("search", "why does it wait for the cache"), 1);
            Driver.pause(400);
            awaitEndOfLull();
        }
    }

    private void awaitEndOfLull() {
        while (inLull && running) {
            Driver.pause(20);
        }
    }

    /** All commits and searches rest until the workers doze, and then wake them at once. Returns whether it killed them meanwhile. */
    private boolean lull(boolean withKill) {
        inLull = true;
        try {
            repositories.forEach(repository -> repository.rekal("search", "cache"));
            List<Path> signs = repositories.stream()
                    .map(repository -> new Store(repository.store()).workerDozing())
                    .toList();
            for (int tries = 0; !signs.stream().allMatch(sign -> worker(sign).isPresent()); tries++) {
                if (tries == 1200) {
                    throw new RekalException("the workers do not doze");
                }
                Driver.pause(100);
            }
            return withKill && worker(signs.getFirst()).orElseThrow().destroyForcibly();
        } finally {
            inLull = false;
        }
    }

    private void finish(Process process, int worstExitCode) {
        if (Sandbox.unchecked(process::waitFor) > worstExitCode) {
            failures.incrementAndGet();
        }
    }

    /** Only a process that was alive counts. */
    private void kill() {
        Random random = new Random(SEED);
        for (int killed = 0; killed < KILLS; ) {
            Driver driver = repositories.get(random.nextInt(repositories.size()));
            Process command = random.nextBoolean()
                    ? driver.startRekal(
                            COMMANDS.get(random.nextInt(COMMANDS.size())).split(" "))
                    : null;
            Driver.pause(random.nextInt(command == null ? 2500 : 1500));
            Optional<ProcessHandle> victim =
                    command != null ? Optional.of(command.toHandle()) : worker(new Store(driver.store()).workerPid());
            if (victim.filter(process -> process.isAlive() && process.destroyForcibly())
                    .isPresent()) {
                killed++;
                if (killed % KILLS_BETWEEN_LULLS == KILLS_BETWEEN_LULLS / 2 && lull(random.nextBoolean())) {
                    killed++;
                    killedDozing++;
                }
            }
        }
    }

    /** After a kill the id in the file may go to another process, which must never be signalled. */
    private static Optional<ProcessHandle> worker(Path pidFile) {
        String pid = SafeFiles.read(pidFile).strip();
        return pid.isEmpty()
                ? Optional.empty()
                : ProcessHandle.of(Long.parseLong(pid))
                        .filter(process ->
                                process.info().commandLine().orElse("").endsWith("rekal.cli.Main worker"));
    }
}
