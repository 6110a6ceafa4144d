package rekal.cli;

import java.lang.ref.Cleaner;

/**
 * Keeps the heap near what is live. The serial collector grows the old generation rather than collect it, so a long capture
 * would keep all its garbage.
 */
final class Heap {
    private static final long SLACK = 32L << 20;

    private final Cleaner cleaner = Cleaner.create();
    private long limit = SLACK * 2;

    private Heap() {}

    static void watch() {
        new Heap().afterNextCollection();
    }

    private void afterNextCollection() {
        cleaner.register(new Object(), () -> {
            if (used() > limit) {
                System.gc();
                limit = used() * 3 / 2 + SLACK;
            }
            afterNextCollection();
        });
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
