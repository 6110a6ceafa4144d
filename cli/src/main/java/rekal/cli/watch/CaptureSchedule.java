package rekal.cli.watch;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import rekal.capture.reader.FileStamp;
import rekal.capture.text.Tokens;

/** Decides when transcripts have changed enough to be captured between commits. */
public final class CaptureSchedule {
    private final long bytes;
    private final Duration quiet;
    private Map<Path, FileStamp> captured = Map.of();
    private Map<Path, FileStamp> last = Map.of();
    private final Map<Path, Instant> changedAt = new HashMap<>();
    private boolean started;

    public CaptureSchedule(int tokens, Duration quiet) {
        this.bytes = (long) tokens * Tokens.CHARACTERS;
        this.quiet = quiet;
    }

    /** Whether a capture is due: at the first look, and when a transcript has grown by enough or has gone quiet. */
    public boolean isDue(Map<Path, FileStamp> stamps, Instant now) {
        stamps.forEach((path, stamp) -> {
            if (!stamp.equals(last.get(path))) {
                changedAt.put(path, now);
            }
        });
        changedAt.keySet().retainAll(stamps.keySet());
        last = stamps;
        return !started
                || changedAt.entrySet().stream()
                        .anyMatch(change -> !change.getValue().plus(quiet).isAfter(now)
                                || size(stamps, change.getKey()) - size(captured, change.getKey()) >= bytes);
    }

    private static long size(Map<Path, FileStamp> stamps, Path path) {
        FileStamp stamp = stamps.get(path);
        return stamp == null ? 0 : stamp.size();
    }

    /** Notes that all of the last look is in the ledger. */
    public void captured() {
        started = true;
        captured = last;
        changedAt.clear();
    }
}
