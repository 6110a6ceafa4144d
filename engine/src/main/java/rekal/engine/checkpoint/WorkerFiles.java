package rekal.engine.checkpoint;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Finds and stops the one background process of a store. A worker is awake exactly as long as it holds {@link Store.Lock#WORKER}, which
 * the system releases however a process ends. The other files only describe the holder, or carry requests to it. The launcher cannot
 * test such a lock, and asks the worker's socket instead.
 */
public record WorkerFiles(Store store) {
    /** The longest that a worker may take to start or to leave. The launcher has the same figure. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration POLL = Duration.ofMillis(5);

    /** The process that serves the store, or else the one that is starting to. */
    public Optional<Long> pid() {
        return announcedPid().or(this::startingPid);
    }

    /** The process in which the store's worker dozes. It does nothing until it is woken through its socket. */
    public Optional<Long> dozingPid() {
        return pidIn(store.workerDozing()).filter(pid -> isWorker(pid) && !hasMoved());
    }

    public Optional<Long> pidAwakeOrDozing() {
        return pid().or(this::dozingPid);
    }

    /** Whether a worker serves the store now. */
    public boolean isAnnounced() {
        return announcedPid().isPresent();
    }

    private Optional<Long> announcedPid() {
        return lock().isHeld() && !hasMoved() ? pidIn(store.workerPid()) : Optional.empty();
    }

    /** The lock moves with the store. Its holder serves only the old path, and leaves as soon as it notices. */
    private boolean hasMoved() {
        List<String> served = Git.linesOf(store.workerPath());
        try {
            return !served.isEmpty() && !Files.isSameFile(Path.of(served.getFirst()), store.folder());
        } catch (IOException _) {
            return true;
        }
    }

    /** A process that was killed as it started leaves its file behind, and its id may since have gone to another. */
    private Optional<Long> startingPid() {
        long age = System.currentTimeMillis() - store.workerStarting().toFile().lastModified();
        return pidIn(store.workerStarting())
                .filter(pid ->
                        Math.abs(age) < PATIENCE.toMillis() && commandLine(pid).isPresent());
    }

    private static Optional<Long> pidIn(Path file) {
        return Git.linesOf(file).stream()
                .map(line -> line.split(" ", 2)[0])
                .filter(word -> word.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .findFirst();
    }

    /** Empty for a process that has ended, also while its parent has not yet collected it. */
    private static Optional<String> commandLine(long pid) {
        return ProcessHandle.of(pid).flatMap(process -> process.info().commandLine());
    }

    /** The id of a worker in a container names some other process here. */
    private static boolean isWorker(long pid) {
        return commandLine(pid).orElse("").endsWith(" worker");
    }

    private FileMutex lock() {
        return store.lock(Store.Lock.WORKER);
    }

    /** Whether commits, or requests for a capture or to share, wait for a worker. */
    public boolean hasWork() {
        CommitQueue queue = new CommitQueue(store);
        return queue.size() > 0
                || queue.isCaptureWanted()
                || SafeFiles.list(store.folder()).stream()
                        .anyMatch(file -> file.getFileName().toString().startsWith(Store.SHARE_REQUEST));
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

    /** Says which process has taken the lock. */
    public void announce(long pid) {
        SafeFiles.delete(store.workerStop());
        SafeFiles.replaceCache(store.workerPath(), store.folder() + "\n");
        SafeFiles.replaceCache(store.workerPid(), pid + "\n");
        SafeFiles.delete(store.workerStarting());
        SafeFiles.delete(store.workerDozing());
    }

    /** Says which process can be woken, and at which socket. Hold the lock, and {@link #withdraw} first. */
    public void announceDozing(long pid, Path socket) throws IOException {
        SafeFiles.replaceCache(store.workerPath(), store.folder() + "\n");
        SafeFiles.replaceCache(store.workerDozing(), pid + "\n");
        Files.createSymbolicLink(store.workerSocket(), socket);
    }

    /** Deletes the worker's files, so that the next commit starts a new one. Hold the lock. */
    public void withdraw() {
        List.of(
                        store.workerSocket(),
                        store.workerNudge(),
                        store.workerPid(),
                        store.workerPath(),
                        store.workerStarting(),
                        store.workerDozing(),
                        store.workerStop())
                .forEach(SafeFiles::delete);
    }

    /**
     * Asks the worker to leave, and waits until it has. Its process may serve other stores too, so it is killed only if the worker
     * does not leave in time. Returns whether there was one.
     */
    public boolean stop() {
        await(() -> startingPid().isEmpty());
        boolean dozed = dozingPid().isPresent();
        if (dozed) {
            // It takes the lock to leave. One that has lost sight of its store, as after an unmount, is only taken off
            // it.
            SafeFiles.replaceCache(store.workerStop(), "");
            await(() -> dozingPid().isEmpty());
        }
        if (!dozed && !lock().isHeld() && dozingPid().isEmpty()) {
            return false;
        }
        SafeFiles.replaceCache(store.workerStop(), "");
        if (!await(() -> !lock().isHeld() || hasSuccessor())) {
            kill();
        }
        Optional<FileMutex.Held> unclaimed = lock().tryExclusive(Duration.ofSeconds(1));
        if (unclaimed.isPresent()) {
            try (FileMutex.Held _ = unclaimed.get()) {
                withdraw();
            }
        } else if (!hasSuccessor()) {
            throw new RekalException("the background process of " + store.folder()
                    + " does not stop. It may run in a container or as another user: end it there, and try again.");
        }
        return true;
    }

    /** A commit may start the next worker at once, which deletes the request to stop. */
    private boolean hasSuccessor() {
        return !Files.exists(store.workerStop()) && isAnnounced();
    }

    private void kill() {
        pidIn(store.workerPid())
                .filter(WorkerFiles::isWorker)
                .flatMap(ProcessHandle::of)
                .ifPresent(ProcessHandle::destroyForcibly);
    }

    /** Returns whether it happened in time. */
    private static boolean await(BooleanSupplier happened) {
        for (long deadline = System.nanoTime() + PATIENCE.toNanos(); !happened.getAsBoolean(); ) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }
}
