package rekal.engine.core;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * How many cores other processes leave unused. Low priority alone would not protect them: Linux shares the processor among sessions before
 * it looks at priorities, and the worker has a session of its own. For one thread.
 */
final class SpareCores {
    /** So much of a core may be in use, and it still counts as spare. */
    private static final double SLACK = 0.25;

    private final int cores;
    private boolean measuring;
    private int count = 1;

    SpareCores(int cores) {
        this.cores = cores;
    }

    /** One, unless more were spare between the last two measurements. */
    int count() {
        return count;
    }

    void measure() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // Each load is that since it was last asked for.
        int spare = among(cores, system.getCpuLoad(), system.getProcessCpuLoad());
        count = measuring ? spare : 1;
        measuring = true;
    }

    /** For when the work pauses, after which a measurement would be stale. */
    void reset() {
        measuring = false;
        count = 1;
    }

    /** The loads are shares of all cores, and are negative or no number where the system does not tell. */
    static int among(int cores, double load, double ownLoad) {
        if (!(load >= 0 && ownLoad >= 0)) {
            return 1;
        }
        return Math.clamp((long) (cores * (1 - load + ownLoad) + SLACK), 1, cores);
    }
}
