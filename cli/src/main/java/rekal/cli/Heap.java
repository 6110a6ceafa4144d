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
     * The reference is held by this stack, so it is among the first objects that a collection moves. A Cleaner's may overflow
     * into the old generation, where it is never cleared.
     */
    private static void awaitCollection() throws InterruptedException {
        ReferenceQueue<Object> cleared = new ReferenceQueue<>();
        WeakReference<Object> sentinel = new WeakReference<>(new Object(), cleared);
        try {
            cleared.remove();
        } finally {
            Reference.reachabilityFence(sentinel);
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
