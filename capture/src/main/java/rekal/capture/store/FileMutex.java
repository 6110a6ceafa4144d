package rekal.capture.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import rekal.capture.RekalException;

/**
 * A lock among processes and threads, which the system releases when its process dies. A thread that holds it may take it
 * again as a shared lock. Taking it again exclusively fails at once, instead of waiting for ever.
 *
 * <p>Closing any descriptor of a file drops all of a process's locks on it, so the threads of one process take turns
 * before they open the file, even for a shared lock. They know a lock by its folder's inode, since a folder may be moved and
 * another made at its path.
 */
public final class FileMutex {
    /** A lock that is held. */
    public interface Held extends AutoCloseable {
        @Override
        void close();
    }

    private record Holder(Thread thread, FileMutex mutex) {}

    private static final Map<String, Semaphore> IN_THIS_PROCESS = new ConcurrentHashMap<>();
    private static final Map<String, Holder> HOLDERS = new ConcurrentHashMap<>();
    private static final Duration FOREVER = Duration.ofDays(365);
    private static final int POLL_MILLIS = 5;

    private final Path file;
    private final int rank;

    /** A lock outside the store. It may be taken while any of the store's locks is held. */
    public FileMutex(Path file) {
        this(file, Integer.MAX_VALUE);
    }

    FileMutex(Path file, int rank) {
        this.file = file;
        this.rank = rank;
    }

    public Held exclusive() {
        return acquire(false, FOREVER).orElseThrow();
    }

    public Optional<Held> tryExclusive(Duration patience) {
        return acquire(false, patience);
    }

    /** Needs no write access. */
    public Held shared() {
        return acquire(true, FOREVER).orElseThrow();
    }

    /** Whether some thread or process holds it exclusively at this moment. Needs no write access, and never waits. */
    public boolean isHeld() {
        Optional<Held> probe = awaitTurn(key(), true, Duration.ZERO);
        probe.ifPresent(Held::close);
        return probe.isEmpty();
    }

    /** Fails if a folder in which this thread holds a lock has been moved away. What is now at its path is not this thread's to write. */
    public static void requireInPlace() {
        HOLDERS.forEach((key, holder) -> {
            if (holder.thread().equals(Thread.currentThread())) {
                holder.mutex().requireAt(key);
            }
        });
    }

    private void requireAt(String key) {
        if (!key().equals(key)) {
            throw new RekalException(file.getParent() + " was moved or deleted while rekal used it. Try again.");
        }
    }

    private String key() {
        try {
            Path folder = file.toAbsolutePath().resolveSibling("");
            return Files.readAttributes(folder, BasicFileAttributes.class).fileKey() + "/" + file.getFileName();
        } catch (IOException _) {
            return file.toString();
        }
    }

    private Optional<Held> acquire(boolean shared, Duration patience) {
        String key = key();
        Holder holder = HOLDERS.get(key);
        if (holder != null && holder.thread().equals(Thread.currentThread())) {
            if (shared) {
                return Optional.of(() -> {});
            }
            throw new RekalException(
                    "this call writes to the store, so it cannot be made from within another call's callback.");
        }
        assert isInOrder() : file + " is taken after a lock that comes later in Store.Lock";
        return awaitTurn(key, shared, patience).map(held -> {
            HOLDERS.put(key, new Holder(Thread.currentThread(), this));
            return () -> {
                HOLDERS.remove(key);
                held.close();
            };
        });
    }

    private boolean isInOrder() {
        return HOLDERS.values().stream()
                .noneMatch(holder -> holder.thread().equals(Thread.currentThread()) && holder.mutex().rank > rank);
    }

    private Optional<Held> awaitTurn(String key, boolean shared, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        Semaphore threads = IN_THIS_PROCESS.computeIfAbsent(key, _ -> new Semaphore(1, true));
        try {
            if (!threads.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                return Optional.empty();
            }
            Optional<Held> held = Optional.empty();
            try {
                requireAt(key);
                held = shared && !Files.exists(file)
                        ? Optional.of(threads::release)
                        : lockFile(shared, deadline, threads);
                return held;
            } finally {
                if (held.isEmpty()) {
                    threads.release();
                }
            }
        } catch (IOException cause) {
            throw RekalException.cannot("lock " + file, cause);
        } catch (InterruptedException cause) {
            Thread.currentThread().interrupt();
            throw new RekalException("interrupted while waiting for " + file, cause);
        }
    }

    private Optional<Held> lockFile(boolean shared, long deadline, Semaphore threads)
            throws IOException, InterruptedException {
        FileChannel channel = shared
                ? FileChannel.open(file)
                : FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        boolean locked = false;
        try {
            while (channel.tryLock(0, Long.MAX_VALUE, shared) == null) {
                if (System.nanoTime() - deadline >= 0) {
                    return Optional.empty();
                }
                Thread.sleep(POLL_MILLIS);
            }
            locked = true;
            return Optional.of(() -> release(channel, threads));
        } finally {
            if (!locked) {
                channel.close();
            }
        }
    }

    private void release(FileChannel channel, Semaphore threads) {
        try {
            channel.close();
        } catch (IOException cause) {
            throw RekalException.cannot("unlock " + file, cause);
        } finally {
            threads.release();
        }
    }
}
