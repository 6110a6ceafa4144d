package rekal.cli.worker;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.engine.Background;
import rekal.engine.core.Engine;

/**
 * The process in which a user's workers run, one for each repository in use. They share the JVM and the model. It ends
 * with its last worker.
 */
public final class Host {
    /** After so long without work in any repository, memory goes back to the system. */
    static final Duration QUIET_BEFORE_REST = Duration.ofSeconds(3);

    private static final int MOST_REPOSITORIES = 16;

    /** Holds the model, and is never closed: the process ends next, and a thread may still be inside the model. */
    private final Engine first;

    private final long pid;
    private final long mostRepositories;
    private final HostSocket hostSocket;
    private final Set<Worker> serving = new HashSet<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** One repository embeds at a time, so that together they take no more of the machine than one. */
    final Semaphore embedding = new Semaphore(1, true);

    /** The workers that have a thread, from before they claim their store until they have given it up. */
    private int alive;

    private boolean closed;
    private volatile long lastActive = System.nanoTime();
    private volatile boolean resting;

    private Host(Environment environment, HostSocket hostSocket, long pid) {
        this.hostSocket = hostSocket;
        this.pid = pid;
        first = Engine.open(environment);
        mostRepositories =
                Math.max(1, number(environment, "REKAL_OPEN_REPOSITORIES").orElse((long) MOST_REPOSITORIES));
    }

    static Optional<Long> number(Environment environment, String variable) {
        return environment
                .variable(variable)
                .filter(text -> text.matches("\\d{1,6}"))
                .map(Long::parseLong);
    }

    /** Runs in a store's folder. It has the user's host serve that store, or else becomes one. Returns the exit code. */
    public static int run(Environment process, long pid) {
        // The launcher hides TZ from the JVM under this name.
        Environment environment = process.variable("REKAL_TZ")
                .map(zone -> process.with(Map.of("TZ", zone, "REKAL_TZ", "")))
                .orElse(process);
        try (HostSocket hostSocket = new HostSocket(environment)) {
            CompletableFuture<Boolean> ended = CompletableFuture.completedFuture(true);
            try {
                if (!hostSocket.passOn()) {
                    Host host = new Host(environment, hostSocket, pid);
                    CompletableFuture<Boolean> started = host.start(environment);
                    host.listen();
                    started.join();
                    ended = host.ended;
                }
            } finally {
                OperatingSystem.workingFolder()
                        .filter(path -> !path.equals(environment.folder()))
                        .ifPresent(path -> startOver(environment.in(path), pid));
            }
            ended.join();
            return 0;
        } catch (RuntimeException | LinkageError | VirtualMachineError failure) {
            Background.cannotStart(environment, failure);
            return 2;
        }
    }

    /** If the store moved while this process started, has another worker started at its new path. */
    private static void startOver(Environment moved, long pid) {
        try (Engine engine = Engine.open(moved)) {
            Background background = new Background(engine);
            background.claim(pid).ifPresent(claim -> {
                try (claim) {
                    background.withdraw();
                }
                background.handOver();
            });
        } catch (RekalException failure) {
            Background.cannotStart(moved, failure);
        }
    }

    private synchronized void listen() {
        if (!closed) {
            hostSocket.listen(environment -> start(environment).join());
        }
    }

    /** Starts a worker's thread. The result is true once the store has a worker, and false if this process cannot serve it. */
    private synchronized CompletableFuture<Boolean> start(Environment environment) {
        if (closed) {
            return CompletableFuture.completedFuture(false);
        }
        alive++;
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name("worker").start(() -> {
            try {
                Worker.run(this, environment, first.openAsWorker(environment), () -> started.complete(true));
            } catch (RuntimeException | LinkageError | VirtualMachineError failure) {
                Background.cannotStart(environment, failure);
            } finally {
                started.complete(false);
                finish();
            }
        });
        return started;
    }

    private synchronized void finish() {
        if (--alive == 0) {
            closed = true;
            ended.complete(true);
        }
    }

    long pid() {
        return pid;
    }

    /** Adds a worker. If there are too many, the one that was used longest ago leaves. */
    synchronized void enter(Worker worker) {
        if (serving.size() >= mostRepositories) {
            Worker longestUnused = Collections.max(serving, Comparator.comparing(Worker::unusedFor));
            serving.remove(longestUnused);
            longestUnused.leave("other repositories were used more lately");
        }
        serving.add(worker);
    }

    /** Removes a worker. Returns whether it was the last, in which case the process takes no more stores. */
    synchronized boolean retire(Worker worker) {
        serving.remove(worker);
        if (alive == 1) {
            closed = true;
            hostSocket.close();
        }
        return closed;
    }

    void noteActivity() {
        lastActive = System.nanoTime();
        resting = false;
    }

    /** A full collection pauses every worker, so it waits until all are quiet. */
    void rest() {
        if (!resting && System.nanoTime() - lastActive > QUIET_BEFORE_REST.toNanos()) {
            resting = true;
            OperatingSystem.releaseMemory();
        }
    }
}
