package rekal.cli.worker;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.cli.client.WorkerClient;
import rekal.engine.checkpoint.Journal;
import rekal.engine.checkpoint.WorkerFiles;

/**
 * Stands in for an idle worker, and so keeps the process and its compiled code for the next question.
 *
 * <p>It has no file of the store open, since even a socket or a lock would keep the disk from being unmounted. The store's socket is a
 * link to the host's, and whatever arrives there starts a new worker. For the rest, this only watches the store.
 */
final class Dozer implements Resident {
    private static final Duration WORKING_DAY = Duration.ofHours(8);

    /** No event tells that a folder above the store has moved. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(10);

    /** Whoever leaves work in the store normally asks for a worker too, and has fresher variables for it. */
    private static final Duration FOR_ANOTHER_TO_ASK = Duration.ofSeconds(2);

    private final Host host;
    private final Worker.Start next;
    private final Store store;
    private final WorkerFiles files;
    private final Build build;
    private final long lastActive;
    private final long deadline;
    private final StoreWatcher watcher;
    private volatile @Nullable String reasonToLeave;

    /** The start of its successor; null until there is one. It is completed with false once this is ending. */
    private @Nullable CompletableFuture<Boolean> waking;

    private Dozer(Host host, Resident worker, Worker.Start next, Build build, Duration longest) throws IOException {
        this.host = host;
        this.build = build;
        this.next = next;
        store = new Store(worker.folder());
        lastActive = System.nanoTime() - worker.unusedFor().toNanos();
        deadline = System.nanoTime() + longest.toNanos();
        files = new WorkerFiles(store);
        watcher = new StoreWatcher(FileSystems.getDefault().newWatchService(), store);
    }

    /**
     * Takes the place of a worker that has withdrawn and still holds its lock. Empty if nothing could wake it.
     *
     * @param next how to start its successor
     */
    static Optional<Dozer> begin(Host host, Resident worker, Worker.Start next, Build build) {
        Duration longest = Host.number(next.environment(), "REKAL_DOZE_SECONDS")
                .map(Duration::ofSeconds)
                .orElse(WORKING_DAY);
        Optional<Path> socket = host.socket();
        if (socket.isEmpty() || longest.isZero()) {
            return Optional.empty();
        }
        Store store = new Store(worker.folder());
        try {
            new WorkerFiles(store).announceDozing(host.pid(), socket.get());
            return Optional.of(new Dozer(host, worker, next, build, longest));
        } catch (IOException | RekalException failure) {
            new Journal(store).log("the worker cannot doze: " + RekalException.reason(failure));
            new WorkerFiles(store).withdraw();
            return Optional.empty();
        }
    }

    /** Returns when another worker has the store, or none is wanted any more. */
    void run() {
        String reason;
        try {
            watcher.watch(store.folder());
            watcher.watch(store.queue());
            for (Path folder : build.folders().toList()) {
                watcher.watch(folder);
            }
            reason = doze();
        } catch (ClosedWatchServiceException _) {
            reason = requireNonNullElse(reasonToLeave, "it was told to");
        } catch (IOException | InterruptedException | RekalException failure) {
            reason = RekalException.reason(failure);
        } finally {
            stopWatching();
        }
        // A successor that is on its way takes the store first. After this, none sets out.
        wake(Optional::empty);
        end(reason);
    }

    private String doze() throws InterruptedException {
        while (true) {
            if (!isAnnounced() || !store.exists()) {
                return "the store is gone";
            }
            if (Files.exists(store.workerStop())) {
                return Worker.STOPPED;
            }
            if (build.isReplaced()) {
                return Worker.UPGRADED;
            }
            Duration left = Duration.ofNanos(deadline - System.nanoTime());
            if (!left.isPositive()) {
                return "it was not used for long";
            }
            if (!files.hasWork()) {
                watcher.await(Collections.min(List.of(left, LONGEST_SLEEP)));
            } else if (watcher.await(FOR_ANOTHER_TO_ASK).isEmpty()) {
                // As after a commit in a sandbox, from which the host's socket cannot be reached.
                wake(() -> host.start(next));
                return "no worker could start";
            }
        }
    }

    @Override
    public Optional<Reply> take(Request request) {
        boolean woke = (request.asksToWake() || request.isCommandFor(build))
                && wake(() -> host.start(new Worker.Start(forWorker(request.environment()), next.caches(), true)));
        return host.residentAt(folder())
                .filter(resident -> woke && resident instanceof Worker)
                .flatMap(worker -> worker.take(request));
    }

    /** Only the first call starts anything. All wait for that, and return whether the store has a worker. */
    private boolean wake(Supplier<Optional<CompletableFuture<Boolean>>> start) {
        CompletableFuture<Boolean> started;
        synchronized (this) {
            if (waking == null) {
                waking = start.get().orElse(CompletableFuture.completedFuture(false));
            }
            started = waking;
        }
        return started.join();
    }

    /** The caller's variables, since the user may have logged in anew. Git's stay as they were: the caller's may be for one command. */
    private Environment forWorker(Environment caller) {
        Map<String, String> variables = new HashMap<>(caller.variables());
        variables.keySet().removeIf(name -> name.startsWith("GIT_") || name.equals(WorkerClient.INPUT));
        next.environment().variables().forEach((name, value) -> {
            if (name.startsWith("GIT_")) {
                variables.put(name, value);
            }
        });
        return new Environment(next.environment().folder(), variables);
    }

    private boolean isAnnounced() {
        return files.dozingPid().equals(Optional.of(host.pid())) && !host.hasReplaced(this);
    }

    /** A store that has gone, or that has a worker again, is not touched. */
    private void end(String reason) {
        Optional<FileMutex.Held> lock = Optional.empty();
        boolean stopped = false;
        try {
            if (isAnnounced() && store.exists()) {
                lock = store.lock(Store.Lock.WORKER).tryExclusive(Duration.ofSeconds(1));
            }
            if (lock.isPresent() && isAnnounced()) {
                stopped = Files.exists(store.workerStop());
                new Journal(store).log("the worker ends: " + reason);
                files.withdraw();
            }
        } catch (RekalException _) {
            // The store went, or became read-only, at this moment. What is left in it names a process that declines.
        } finally {
            // The last one keeps the lock until the process ends, so that 'rekal stop' waits for that.
            if (!host.retire(this) || !stopped) {
                lock.ifPresent(FileMutex.Held::close);
            }
        }
    }

    @Override
    public Path folder() {
        return store.folder();
    }

    @Override
    public Duration unusedFor() {
        return Duration.ofNanos(System.nanoTime() - lastActive);
    }

    @Override
    public void leave(String reason) {
        reasonToLeave = reason;
        stopWatching();
    }

    private void stopWatching() {
        try {
            watcher.events().close();
        } catch (IOException failure) {
            new Journal(store).log("cannot stop watching: " + RekalException.reason(failure));
        }
    }
}
