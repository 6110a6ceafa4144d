package rekal.cli.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import rekal.engine.Background;

/** The worker's thread for expiry, links and vectors. It sleeps until it is told that there may be new passages. */
final class IndexingThread {
    /** Long enough for a command that waits for the embedding lock to take it. */
    private static final Duration PAUSE = Duration.ofMillis(15);
    /** A search often follows a commit at once, and should have the processor to itself. */
    private static final Duration DELAY = Duration.ofMillis(200);

    /** Every sync may bring old talk, and each expiry rewrites the ledger. */
    private static final Duration BETWEEN_EXPIRIES = Duration.ofHours(1);

    private final Background background;
    private final Semaphore turn;
    private final BooleanSupplier inPlace;
    private final Runnable onActivity;
    private final Semaphore wanted = new Semaphore(1);
    private final Thread thread =
            Thread.ofPlatform().daemon().name("embeddings").unstarted(this::work);
    private volatile boolean busy = true;
    private volatile boolean ended;
    private long nextExpiry = System.nanoTime();

    /** It embeds only while it has the {@code turn}, and does nothing once the store is no longer {@code inPlace}. */
    IndexingThread(Background background, Semaphore turn, BooleanSupplier inPlace, Runnable onActivity) {
        this.background = background;
        this.turn = turn;
        this.inPlace = inPlace;
        this.onActivity = onActivity;
    }

    void start(Thread.UncaughtExceptionHandler onFailure) {
        thread.setUncaughtExceptionHandler(onFailure);
        thread.start();
    }

    void wake() {
        wanted.release();
    }

    /** Whether it has work in hand, or is about to. */
    boolean isBusy() {
        return wanted.availablePermits() > 0 || busy;
    }

    /** Waits for the step that it is in. An interrupt would close the files that it is writing. */
    void end() throws InterruptedException {
        ended = true;
        wake();
        thread.join();
    }

    private void work() {
        ThreadFactory lowPriority =
                task -> Thread.ofPlatform().daemon().name("embed").unstarted(() -> {
                    OperatingSystem.lowerThreadPriority();
                    task.run();
                });
        try {
            background.warmUp();
            for (wanted.acquire(); !ended; wanted.acquire()) {
                busy = true;
                Thread.sleep(DELAY);
                wanted.drainPermits();
                if (inPlace.getAsBoolean()) {
                    expire();
                    background.link();
                }
                while (!ended && inPlace.getAsBoolean() && embed(lowPriority)) {
                    onActivity.run();
                    Thread.sleep(PAUSE);
                }
                busy = false;
                if (ended) {
                    return;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** It comes before the links and the vectors, which it deletes. */
    private void expire() {
        if (!ended && System.nanoTime() - nextExpiry >= 0 && background.expire((_, _, _) -> onActivity.run())) {
            nextExpiry = System.nanoTime() + BETWEEN_EXPIRIES.toNanos();
        }
    }

    /** Returns whether there may be more to do. */
    private boolean embed(ThreadFactory threads) throws InterruptedException {
        if (!turn.tryAcquire(DELAY.toMillis(), TimeUnit.MILLISECONDS)) {
            return true;
        }
        try {
            return background.embed(threads);
        } finally {
            turn.release();
        }
    }
}
