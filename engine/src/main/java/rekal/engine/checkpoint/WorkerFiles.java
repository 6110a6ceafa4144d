package rekal.engine.checkpoint;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * How the one background process of a store is found and ended.
 *
 * <p>The lock makes it the only one. The hook writes {@code worker.starting} as it starts a process, so that a burst of
 * commits starts one; that process writes {@code worker.pid} once it has the lock.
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
        return process(store.workerPid())
                .or(() -> process(store.workerStarting()))
                .map(ProcessHandle::pid);
    }

    public boolean isAnnounced() {
        return process(store.workerPid()).isPresent();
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
                    ? Files.isSameFile(proc.resolve("cwd"), store.folder())
                            && SafeFiles.read(proc.resolve("cmdline"))
                                    .matches("(?s).*\0(worker|wake|pre-push.*|post-\\w+.*)\0")
                    : process.info()
                            .commandLine()
                            .filter(line -> line.endsWith(" worker"))
                            .isPresent();
        } catch (IOException | RekalException _) {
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
        SafeFiles.replaceCache(store.workerPid(), pid + "\n");
        SafeFiles.delete(store.workerStarting());
    }

    /** From here on a hook starts a new worker. */
    public void withdraw() {
        List.of(store.workerSocket(), store.workerNudge(), store.workerPid(), store.workerStarting())
                .forEach(SafeFiles::delete);
    }

    /** Ends the worker, and waits until it is gone. Returns whether there was one. */
    public boolean stop() {
        List<ProcessHandle> workers = Stream.of(store.workerStarting(), store.workerPid())
                .flatMap(file -> process(file).stream())
                .toList();
        workers.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (workers.stream().anyMatch(this::isWorker)) {
            if (System.nanoTime() - deadline > 0) {
                workers.forEach(ProcessHandle::destroyForcibly);
                break;
            }
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
        if (!workers.isEmpty()) {
            // A process stops looking like a worker a moment before its locks are released.
            store.lock(Store.Lock.WORKER).tryExclusive(Duration.ofSeconds(1)).ifPresent(unclaimed -> {
                try (unclaimed) {
                    withdraw();
                }
            });
        }
        return !workers.isEmpty();
    }
}
