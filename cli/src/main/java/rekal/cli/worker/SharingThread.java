package rekal.cli.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import rekal.engine.share.ShareRequests;

/** The worker's thread for pushes and syncs, so that a slow remote holds up no capture. */
final class SharingThread {
    private static final Duration LOOK = Duration.ofSeconds(1);

    private final Semaphore wanted = new Semaphore(1);

    void start(ShareRequests requests, Runnable onNewTurns, Thread.UncaughtExceptionHandler onFailure) {
        Thread.ofPlatform()
                .daemon()
                .name("shares")
                .uncaughtExceptionHandler(onFailure)
                .start(() -> {
                    try {
                        while (true) {
                            wanted.acquire();
                            while (requests.step(onNewTurns)) {
                                Thread.sleep(LOOK);
                            }
                        }
                    } catch (InterruptedException _) {
                        Thread.currentThread().interrupt();
                    }
                });
    }

    void wake() {
        wanted.release();
    }
}
