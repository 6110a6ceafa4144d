package rekal.engine.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Ulid;

/**
 * What a thaw does, or did, by paths from the root.
 *
 * @param skipped those that differ and are left alone: they changed meanwhile, are ignored, or something that no snapshot has is in their way
 * @param undo the snapshot of what was there before; null until the thaw is done, and in a new worktree
 * @param moment where the conversation stood at the snapshot
 */
public record ThawResult(
        Frozen snapshot,
        List<String> written,
        List<String> deleted,
        List<String> skipped,
        @Nullable Frozen undo,
        @Nullable Moment moment) {
    /** A turn of a session. */
    public record Moment(String sessionId, int turn) {
        public String command() {
            return "rekal resume " + Ulid.shorten(sessionId) + " --turn " + turn;
        }
    }

    public boolean changesNothing() {
        return written.isEmpty() && deleted.isEmpty();
    }
}
