package rekal.cli;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * Keeps the heap near what is live. The serial collector grows the old generation rather than collect it, so a long capture
 * would keep all its garbage.
 */
final class Heap {
    private static final long SLACK = 32L << 20;

    /** If the survivor space overflows, even the sentinel is promoted, and no collection of the young clears it. */
    private static final long PATIENCE_MILLIS = 2000;

    private Heap() {}

    static void watch() {
        Thread.ofPlatform().daemon().name("heap").start(() -> {
            try {
                for (long limit = SLACK * 2; ; ) {
                    awaitCollection();
                    if (used() > limit) {
                        System.gc();
                        limit = used() * 3 / 2 + SLACK;
                    }
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /**
     * Returns at the latest after the next collection, which clears a weak reference. A Cleaner would not do: its reference may be promoted to the
     * old generation and never cleared, while one that is held by a stack is among the first objects that a collection copies.
     */
    private static void awaitCollection() throws InterruptedException {
        ReferenceQueue<Object> cleared = new ReferenceQueue<>();
        WeakReference<Object> sentinel = new WeakReference<>(new Object(), cleared);
        try {
            Reference<?> _ = cleared.remove(PATIENCE_MILLIS);
        } finally {
            Reference.reachabilityFence(sentinel);
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
