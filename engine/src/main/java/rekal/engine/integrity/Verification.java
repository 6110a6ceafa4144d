package rekal.engine.integrity;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.ChainHead;

/**
 * What {@code verify} found.
 *
 * @param head the newest receipt's hash; null while the ledger is empty
 * @param anchored whether the receipt ref is there, without which a cut-off tail does not show
 * @param problems the earliest first
 */
public record Verification(
        long checkpoints,
        long batches,
        long rows,
        int snapshots,
        @Nullable String head,
        boolean anchored,
        List<String> problems) {
    /** The git ref that holds the newest receipt. */
    public static final String RECEIPT_REF = ChainHead.REF;

    public boolean valid() {
        return problems.isEmpty();
    }

    public static Verification failed(String problem) {
        return new Verification(0, 0, 0, 0, null, true, List.of(problem));
    }
}
