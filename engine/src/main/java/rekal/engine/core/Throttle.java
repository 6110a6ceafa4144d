package rekal.engine.core;

import java.time.Duration;

/** Lets something happen at most once in a while. Safe for many threads. */
final class Throttle {
    private final Duration pause;
    private long next = System.nanoTime();

    Throttle(Duration pause) {
        this.pause = pause;
    }

    /** If it is, the pause begins again. */
    synchronized boolean isDue() {
        boolean due = System.nanoTime() - next >= 0;
        next = due ? System.nanoTime() + pause.toNanos() : next;
        return due;
    }
}
