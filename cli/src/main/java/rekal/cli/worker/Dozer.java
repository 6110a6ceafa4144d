package rekal.cli.worker;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Journal;
import rekal.engine.checkpoint.WorkerFiles;

/**
 * Stands in for an idle worker, and so keeps the process and its compiled code for the next question.
 *
 * <p>It has no file of the store open, since even a socket or a lock would keep the disk from being unmounted. The store's socket is a
 * link to the host's, and whatever arrives there starts a new worker. So all that is left to do here is to notice when to end.
 */
final class Dozer implements Resident {
    private static final Duration WORKING_DAY = Duration.ofHours(8);

    private final Host host;
    private final Environment environment;
    private final Store store;
    private final WorkerFiles files;
    private final Build build;
    private final long lastActive;
    private final long deadline;
    private final StoreWatcher watcher;
    private volatile @Nullable String reasonToLeave;

    private Dozer(Host host, Resident worker, Build build, Duration longest) throws IOException {
        this.host = host;
        this.build = build;
        environment = worker.environment();
        store = new Store(worker.folder());
        lastActive = System.nanoTime() - worker.unusedFor().toNanos();
        deadline = System.nanoTime() + longest.toNanos();
        files = new WorkerFiles(store);
        watcher = new StoreWatcher(FileSystems.getDefault().newWatchService(), store);
    }

    /** Takes the place of a worker that has withdrawn and still holds its lock. Empty if nothing could wake it. */
    static Optional<Dozer> begin(Host host, Resident worker, Build build) {
        Duration longest = Host.number(worker.environment(), "REKAL_DOZE_SECONDS")
                .map(Duration::ofSeconds)
                .orElse(WORKING_DAY);
        Optional<Path> socket = host.socket();
        if (socket.isEmpty() || longest.isZero()) {
            return Optional.empty();
        }
        Store store = new Store(worker.folder());
        try {
            new WorkerFiles(store).announceDozing(host.pid(), socket.get());
            return Optional.of(new Dozer(host, worker, build, longest));
        } catch (IOException | RekalException failure) {
            new Journal(store).log("the worker cannot doze: " + RekalException.reason(failure));
            new WorkerFiles(store).withdraw();
            return Optional.empty();
        }
    }

    /** Returns when another worker has the store, or none is wanted any more. */
    void run() throws InterruptedException {
        String reason;
        try {
            watcher.watch(store.folder());
            for (Path folder : build.folders().toList()) {
                watcher.watch(folder);
            }
            reason = doze();
        } catch (ClosedWatchServiceException _) {
            reason = requireNonNullElse(reasonToLeave, "it was told to");
        } catch (IOException failure) {
            reason = RekalException.reason(failure);
        } finally {
            stopWatching();
        }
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
            watcher.await(left);
        }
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
    public Environment environment() {
        return environment;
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
