package rekal.cli.worker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.cli.client.WorkerSocket;
import rekal.engine.Background;
import rekal.engine.core.Engine;
import rekal.engine.model.LoadedModels;

/**
 * The process in which a user's workers run, one for each repository in use. They share the JVM and the model. It ends
 * when none is left, awake or dozing.
 */
public final class Host {
    /** After so long without work in any repository, memory goes back to the system. */
    static final Duration QUIET_BEFORE_REST = Duration.ofSeconds(3);

    private static final int MOST_REPOSITORIES = 16;

    /** Is never closed: the process ends next, and a thread may still be inside a model. */
    private final LoadedModels models;

    private final Build build;
    private final long pid;
    private final long mostRepositories;
    private final HostSocket hostSocket;
    /** By the folder of each one's store. */
    private final Map<Path, Resident> residents = new HashMap<>();

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** One repository embeds at a time, so that together they take no more of the machine than one. */
    final Semaphore embedding = new Semaphore(1, true);

    /** The workers that have a thread, from before they claim their store until they have given it up and doze no more. */
    private int alive;

    /** Those of them that do nothing but doze. */
    private int dozing;

    private boolean closed;
    private volatile long lastActive = System.nanoTime();
    private volatile boolean resting;

    private Host(Environment environment, HostSocket hostSocket, long pid) {
        this.hostSocket = hostSocket;
        this.pid = pid;
        models = new LoadedModels(environment);
        build = Build.of(environment);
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
                    CompletableFuture<Boolean> started =
                            host.start(Worker.Start.afresh(environment)).orElseThrow();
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
            hostSocket.listen(this::answer);
        }
    }

    /** Empty if the caller must run the command, or start a process, itself. */
    private Optional<Reply> answer(Request request) {
        // A store's link leads any build here.
        if (!build.isSameAs(Build.of(request.environment()))) {
            return Optional.empty();
        }
        if (request.asksForWorker()) {
            return start(Worker.Start.afresh(request.environment()))
                    .map(started -> Reply.ending(started.join() ? 0 : 2));
        }
        return WorkerSocket.storeAround(request.environment().folder())
                .flatMap(this::residentAt)
                .flatMap(resident -> resident.take(request));
    }

    synchronized Optional<Resident> residentAt(Path folder) {
        return Optional.ofNullable(residents.get(folder));
    }

    /**
     * Starts a worker's thread, unless the process is ending. The result is true once the store has a worker, and false if it cannot be
     * served.
     */
    synchronized Optional<CompletableFuture<Boolean>> start(Worker.Start start) {
        if (closed) {
            return Optional.empty();
        }
        alive++;
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name("worker").start(() -> {
            try {
                Worker.Ending ending = Worker.run(this, start, () -> started.complete(true));
                if (ending.hasLeftovers()) {
                    letGo();
                }
                ending.dozer().ifPresent(this::doze);
            } catch (RuntimeException | LinkageError | VirtualMachineError failure) {
                Background.cannotStart(start.environment(), failure);
            } finally {
                started.complete(false);
                finish();
            }
        });
        return Optional.of(started);
    }

    Engine open(Worker.Start start) {
        return Engine.openAsWorker(start.environment(), models, start.caches());
    }

    /** Gives up what a worker has left behind: the working folder, mapped files, and the model unless another worker has it. */
    private void letGo() {
        OperatingSystem.leaveWorkingFolder();
        models.unloadIfUnshared();
        OperatingSystem.releaseMemory();
    }

    private void doze(Dozer dozer) {
        synchronized (this) {
            dozing++;
            releaseLibrariesIfAllDoze();
        }
        try {
            dozer.run();
        } finally {
            synchronized (this) {
                dozing--;
            }
        }
    }

    /** No worker can start meanwhile, and load a library. */
    private synchronized void releaseLibrariesIfAllDoze() {
        if (dozing == alive) {
            OperatingSystem.releaseLibraries();
        }
    }

    private synchronized void finish() {
        if (--alive == 0) {
            closed = true;
            ended.complete(true);
        } else {
            releaseLibrariesIfAllDoze();
        }
    }

    long pid() {
        return pid;
    }

    /** Where a dozing store's requests can be sent. */
    Optional<Path> socket() {
        return hostSocket.path();
    }

    /** Adds a resident, in the place of its store's earlier one. If there are too many, the one that was used longest ago leaves. */
    synchronized void enter(Resident resident) {
        if (residents.remove(resident.folder()) instanceof Dozer earlier) {
            earlier.leave("it woke");
        }
        if (residents.size() >= mostRepositories) {
            Resident longestUnused = Collections.max(residents.values(), Comparator.comparing(Resident::unusedFor));
            residents.remove(longestUnused.folder());
            longestUnused.leave("other repositories were used more lately");
        }
        residents.put(resident.folder(), resident);
    }

    synchronized boolean hasReplaced(Resident resident) {
        return !residents.getOrDefault(resident.folder(), resident).equals(resident);
    }

    /** Removes a resident. Returns whether it was the last, in which case the process takes no more stores. */
    synchronized boolean retire(Resident resident) {
        residents.remove(resident.folder(), resident);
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
