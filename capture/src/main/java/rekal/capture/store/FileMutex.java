package rekal.capture.store;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apiguardian.api.API;
import rekal.capture.RekalException;

/**
 * A lock among processes and threads, which the system releases when its process dies. A thread that holds it may take it
 * again to read. To write it may not, and fails at once instead of waiting for itself.
 *
 * <p>Closing any descriptor of a file drops all of a process's locks on it, so the threads of one process take turns
 * before they open the file, even for a shared lock.
 */
@API(status = INTERNAL)
public final class FileMutex {
    /** A lock that is held. */
    public interface Held extends AutoCloseable {
        @Override
        void close();
    }

    private record Holder(Thread thread, int rank) {}

    private static final Map<Path, Semaphore> IN_THIS_PROCESS = new ConcurrentHashMap<>();
    private static final Map<Path, Holder> HOLDERS = new ConcurrentHashMap<>();
    private static final Duration FOREVER = Duration.ofDays(365);
    private static final int POLL_MILLIS = 5;

    private final Path file;
    private final int rank;

    /** One outside the store, which comes after all of the store's in their order. */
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

    private Optional<Held> acquire(boolean shared, Duration patience) {
        Holder holder = HOLDERS.get(file);
        if (holder != null && holder.thread().equals(Thread.currentThread())) {
            if (shared) {
                return Optional.of(() -> {});
            }
            throw new RekalException(
                    "this call writes to the store, so it cannot be made from within another call's callback.");
        }
        assert isInOrder() : file + " is taken after a lock that comes later in Store.Lock";
        return awaitTurn(shared, patience).map(held -> {
            HOLDERS.put(file, new Holder(Thread.currentThread(), rank));
            return () -> {
                HOLDERS.remove(file);
                held.close();
            };
        });
    }

    private boolean isInOrder() {
        return HOLDERS.values().stream()
                .noneMatch(holder -> holder.thread().equals(Thread.currentThread()) && holder.rank() > rank);
    }

    private Optional<Held> awaitTurn(boolean shared, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        Semaphore threads = IN_THIS_PROCESS.computeIfAbsent(file, _ -> new Semaphore(1, true));
        try {
            if (!threads.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                return Optional.empty();
            }
            Optional<Held> held = Optional.empty();
            try {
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
