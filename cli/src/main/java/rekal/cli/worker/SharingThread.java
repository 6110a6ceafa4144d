package rekal.cli.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import rekal.engine.share.ShareRequests;

/** The worker's thread for pushes and syncs, so that a slow remote holds up no capture. */
final class SharingThread {
    private static final Duration POLL = Duration.ofSeconds(1);

    private final Semaphore wanted = new Semaphore(1);
    private @Nullable Thread thread;
    private volatile boolean busy;
    private volatile boolean ended;

    void start(ShareRequests requests, Runnable onNewTurns, Thread.UncaughtExceptionHandler onFailure) {
        thread = Thread.ofPlatform()
                .daemon()
                .name("shares")
                .uncaughtExceptionHandler(onFailure)
                .start(() -> {
                    try {
                        for (wanted.acquire(); !ended; wanted.acquire()) {
                            busy = true;
                            while (!ended && requests.step(onNewTurns)) {
                                Thread.sleep(POLL);
                            }
                            busy = false;
                        }
                    } catch (InterruptedException _) {
                        Thread.currentThread().interrupt();
                    }
                });
    }

    void wake() {
        wanted.release();
    }

    /** Whether it has taken up a request that it is not done with. */
    boolean isBusy() {
        return wanted.availablePermits() > 0 || busy;
    }

    /** Waits for a push or a sync that is under way. */
    void end() throws InterruptedException {
        ended = true;
        wake();
        if (thread != null) {
            thread.join();
        }
    }
}
