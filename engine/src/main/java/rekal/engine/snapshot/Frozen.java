package rekal.engine.snapshot;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Ulid;

/**
 * A snapshot of a work tree.
 *
 * @param head the commit that was checked out; null on an unborn branch
 * @param tree its files, in the snapshots' own git repository
 */
public record Frozen(
        String id,
        Instant time,
        String message,
        int files,
        String workTree,
        @Nullable String head,
        @Nullable String branch,
        String tree) {
    public String shortId() {
        return Ulid.shorten(id);
    }
}
