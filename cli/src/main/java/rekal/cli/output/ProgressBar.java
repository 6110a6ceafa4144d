package rekal.cli.output;

import java.io.PrintStream;
import java.time.Duration;
import rekal.capture.Progress;

/** One line on a terminal, redrawn in place. A task that ends within a moment is never drawn. */
final class ProgressBar implements Progress {
    private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();
    private static final int CELLS = 24;

    private final PrintStream terminal;
    private final int width;
    private String task = "";
    private long started;
    private long startedAt;
    private long drawn;
    private boolean visible;

    ProgressBar(PrintStream terminal, int width) {
        this.terminal = terminal;
        this.width = width;
    }

    @Override
    public synchronized void report(String name, long done, long total) {
        long now = System.nanoTime();
        if (!name.equals(task)) {
            task = name;
            started = now;
            startedAt = done;
            drawn = now;
        }
        if (done >= total) {
            clear();
        } else if (now - drawn >= PAUSE_NANOS) {
            drawn = now;
            visible = true;
            int filled = (int) (CELLS * done / total);
            long secondsLeft =
                    done <= startedAt ? 0 : (long) ((now - started) / 1e9 * (total - done) / (done - startedAt));
            terminal.print("\r"
                    + Text.cut(
                            name + " " + "█".repeat(filled) + "░".repeat(CELLS - filled) + " " + 100 * done / total
                                    + "%" + timeLeft(secondsLeft),
                            width - 1)
                    + "\u001B[K");
        }
    }

    private static String timeLeft(long seconds) {
        if (seconds >= 120) {
            return "  " + seconds / 60 + " min left";
        }
        return seconds >= 3 ? "  " + seconds + " s left" : "";
    }

    synchronized void clear() {
        if (visible) {
            visible = false;
            terminal.print("\r\u001B[K");
        }
    }
}
