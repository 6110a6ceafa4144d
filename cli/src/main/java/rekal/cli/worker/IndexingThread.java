package rekal.cli.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import rekal.engine.Background;

/** The worker's thread for links and vectors. It sleeps until it is told that there may be new passages. */
final class IndexingThread {
    /** Long enough for a command that waits for the embedding lock to take it. */
    private static final Duration BREATH = Duration.ofMillis(15);
    /** A search often follows a commit at once, and should have the processor to itself. */
    private static final Duration DELAY = Duration.ofMillis(200);

    private final Background background;
    private final Runnable onActivity;
    private final Semaphore wanted = new Semaphore(1);

    IndexingThread(Background background, Runnable onActivity) {
        this.background = background;
        this.onActivity = onActivity;
    }

    void start(Thread.UncaughtExceptionHandler onFailure) {
        Thread.ofPlatform()
                .daemon()
                .name("embeddings")
                .uncaughtExceptionHandler(onFailure)
                .start(this::work);
    }

    void wake() {
        wanted.release();
    }

    private void work() {
        ThreadFactory humble =
                task -> Thread.ofPlatform().daemon().name("embed").unstarted(() -> {
                    OperatingSystem.lowerThreadPriority();
                    task.run();
                });
        try {
            background.warmUp();
            while (true) {
                wanted.acquire();
                Thread.sleep(DELAY);
                wanted.drainPermits();
                background.link();
                while (background.embed(humble)) {
                    onActivity.run();
                    Thread.sleep(BREATH);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
