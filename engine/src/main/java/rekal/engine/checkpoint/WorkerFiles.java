package rekal.engine.checkpoint;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apiguardian.api.API;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * How the one background process of a store is found and ended.
 *
 * <p>The lock makes it the only one. The hook writes {@code worker.starting} as it starts a process, so that a burst of
 * commits starts one. That process, or the user's host that it passes the store to, writes {@code worker.pid} once it has the
 * lock. A host serves other stores too, so it is asked to leave this one, and is killed only if it does not.
 *
 * <p>These files move with the store, and are copied with it. So {@code worker.held} also has the path at which the worker serves it.
 */
@API(status = INTERNAL)
public record WorkerFiles(Store store) {

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Found as the launcher finds it. Another user's socket is not trusted with a command's environment. */
    public static Optional<Path> socketAround(Path folder) {
        Path root = folder;
        while (root != null && !Files.exists(root.resolve(".git"))) {
            root = root.getParent();
        }
        if (root == null) {
            return Optional.empty();
        }
        Path gitDir = followed(root.resolve(".git"), root.resolve(".git"));
        Path socket = Store.in(followed(gitDir.resolve("commondir"), gitDir)).workerSocket();
        try {
            return Optional.of(socket.toRealPath()).filter(WorkerFiles::isOwn);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The folder that one of git's small files names. */
    private static Path followed(Path file, Path otherwise) {
        return Git.linesOf(file).stream()
                .findFirst()
                .map(line -> file.resolveSibling(line.replaceFirst("^gitdir: ", "")))
                .orElse(otherwise);
    }

    private static boolean isOwn(Path file) {
        try {
            return Files.getOwner(file)
                    .getName()
                    .equals(ProcessHandle.current().info().user().orElse(""));
        } catch (IOException _) {
            return false;
        }
    }

    public Optional<Long> pid() {
        return serving().or(() -> process(store.workerStarting())).map(ProcessHandle::pid);
    }

    public boolean isAnnounced() {
        return serving().isPresent();
    }

    private Optional<ProcessHandle> serving() {
        return process(store.workerPid()).filter(_ -> !hasMoved());
    }

    private boolean hasMoved() {
        List<String> held = Git.linesOf(store.workerHeld());
        return held.size() > 1 && !isSame(Path.of(held.get(1)), store.folder());
    }

    private Optional<ProcessHandle> process(Path file) {
        try {
            return ProcessHandle.of(Long.parseLong(SafeFiles.read(file).strip()))
                    .filter(this::isWorker);
        } catch (NumberFormatException _) {
            return Optional.empty();
        }
    }

    /** The id in a file may since have gone to another process, which must never be signalled. */
    private boolean isWorker(ProcessHandle process) {
        try {
            Path proc = Path.of("/proc", Long.toString(process.pid()));
            return Files.isDirectory(Path.of("/proc/self"))
                    ? holdsTheLock(proc)
                            || (Files.isSameFile(proc.resolve("cwd"), store.folder())
                                    && SafeFiles.read(proc.resolve("cmdline"))
                                            .matches("(?s).*\0(worker|wake|pre-push.*|post-\\w+.*)\0"))
                    : process.info()
                            .commandLine()
                            .filter(line -> line.endsWith(" worker"))
                            .isPresent();
        } catch (IOException | RekalException _) {
            return false;
        }
    }

    private boolean holdsTheLock(Path proc) {
        return Git.linesOf(store.workerHeld()).stream()
                .limit(1)
                .map(descriptor -> Path.of("/proc", descriptor))
                .anyMatch(held -> held.startsWith(proc) && isTheLock(held));
    }

    private boolean isTheLock(Path descriptor) {
        return isSame(descriptor, store.workerLock());
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException _) {
            return false;
        }
    }

    /** Has a running worker look for passages to embed. Returns whether there is one. */
    public boolean nudge() {
        boolean running = pid().isPresent();
        try {
            if (running) {
                SafeFiles.replaceCache(store.workerNudge(), "");
            }
        } catch (RekalException _) {
            // A read-only store; the worker looks after the next commit anyway.
        }
        return running;
    }

    public void announce(long pid) {
        SafeFiles.delete(store.workerStop());
        SafeFiles.replaceCache(
                store.workerHeld(),
                SafeFiles.list(Path.of("/proc/self/fd")).stream()
                                .filter(this::isTheLock)
                                .findFirst()
                                .map(descriptor -> pid + "/fd/" + descriptor.getFileName())
                                .orElse("")
                        + "\n" + store.folder() + "\n");
        SafeFiles.replaceCache(store.workerPid(), pid + "\n");
        SafeFiles.delete(store.workerStarting());
    }

    /** From here on a hook starts a new worker. */
    public void withdraw() {
        List.of(
                        store.workerSocket(),
                        store.workerNudge(),
                        store.workerPid(),
                        store.workerHeld(),
                        store.workerStarting(),
                        store.workerStop())
                .forEach(SafeFiles::delete);
    }

    /** Ends the worker, and waits until it is gone. Returns whether there was one. */
    public boolean stop() {
        Optional<ProcessHandle> starting = process(store.workerStarting());
        // It may have passed the store on already, and killing it would not take that back.
        starting.filter(starter -> !await(() -> isAnnounced() || !isWorker(starter)))
                .ifPresent(ProcessHandle::destroyForcibly);
        Optional<ProcessHandle> worker = process(store.workerPid());
        worker.ifPresent(this::end);
        if (starting.isPresent() || worker.isPresent()) {

            // A process stops looking like a worker a moment before its locks are released.
            store.lock(Store.Lock.WORKER).tryExclusive(Duration.ofSeconds(1)).ifPresent(unclaimed -> {
                try (unclaimed) {
                    withdraw();
                }
            });
        }
        return starting.isPresent() || worker.isPresent();
    }

    private void end(ProcessHandle worker) {
        // An earlier release's worker has a process of its own, and knows no other way.
        if (Files.exists(store.workerHeld())) {
            SafeFiles.replaceCache(store.workerStop(), "");
        } else {
            worker.destroy();
        }
        BooleanSupplier replaced =
                () -> Files.exists(store.workerHeld()) && !Files.exists(store.workerStop()) && isAnnounced();
        if (!await(() -> isUnclaimed() || replaced.getAsBoolean())) {
            worker.destroyForcibly();
        }
    }

    private boolean isUnclaimed() {
        Optional<FileMutex.Held> lock = store.lock(Store.Lock.WORKER).tryExclusive(Duration.ZERO);
        lock.ifPresent(FileMutex.Held::close);
        return lock.isPresent();
    }

    /** Returns whether it happened in time. */
    private static boolean await(BooleanSupplier happened) {
        for (long deadline = System.nanoTime() + PATIENCE.toNanos(); !happened.getAsBoolean(); ) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
        return true;
    }
}
