package rekal.engine.index;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import org.apiguardian.api.API;

/** Lets something happen at most once in a while. Safe for many threads. */
@API(status = INTERNAL)
public final class Throttle {
    private final Duration pause;
    private long next = System.nanoTime();

    Throttle(Duration pause) {
        this.pause = pause;
    }

    /** If it is, the pause begins again. */
    public synchronized boolean isDue() {
        boolean due = System.nanoTime() - next >= 0;
        next = due ? System.nanoTime() + pause.toNanos() : next;
        return due;
    }
}
