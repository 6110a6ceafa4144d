package rekal.cli.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import rekal.engine.notes.AutoNotes;

/** The worker's thread for notes, so that a slow writer holds up nothing else. */
final class NotesThread {
    /** The capture, the links and a search that follows a commit go first. */
    private static final Duration DELAY = Duration.ofSeconds(1);

    private final AutoNotes notes;
    private final BooleanSupplier inPlace;
    private final Semaphore wanted = new Semaphore(1);
    private final Thread thread = Thread.ofPlatform().daemon().name("notes").unstarted(this::work);
    private volatile boolean busy;
    private volatile boolean ended;

    /** It does nothing once the store is no longer {@code inPlace}. */
    NotesThread(AutoNotes notes, BooleanSupplier inPlace) {
        this.notes = notes;
        this.inPlace = inPlace;
    }

    void start(Thread.UncaughtExceptionHandler onFailure) {
        thread.setUncaughtExceptionHandler(onFailure);
        thread.start();
    }

    void wake() {
        wanted.release();
    }

    /** Whether it is in a call, or about to make one. */
    boolean isBusy() {
        return busy || wanted.availablePermits() > 0;
    }

    /** Ends a writer's program, which would else outlive this process. */
    void cancel() {
        ended = true;
        notes.cancel();
        wake();
    }

    /** After {@link #cancel}, waits for the step that it is in. */
    void join() throws InterruptedException {
        thread.join();
    }

    private void work() {
        try {
            long pause = Long.MAX_VALUE;
            while (!ended) {
                boolean woken = wanted.tryAcquire(pause, TimeUnit.MILLISECONDS);
                busy = true;
                boolean isOn = isWanted() && notes.isOn();
                if (isOn && woken) {
                    Thread.sleep(DELAY);
                    wanted.drainPermits();
                }
                pause = isOn && isWanted()
                        ? notes.step(woken).map(Duration::toMillis).orElse(Long.MAX_VALUE)
                        : Long.MAX_VALUE;
                busy = isOn && notes.isWaiting();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isWanted() {
        return !ended && inPlace.getAsBoolean();
    }
}
