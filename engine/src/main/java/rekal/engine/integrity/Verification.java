package rekal.engine.integrity;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.Meanwhile;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Audit;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.snapshot.SnapshotStore;
import rekal.index.lucene.IndexCheck;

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
    public boolean valid() {
        return problems.isEmpty();
    }

    /** With {@code accept}, the ref is pointed at a ledger that is sound in itself. */
    public static Verification of(Repository repository, boolean accept, Progress progress) {
        Store store = Store.of(repository);
        SnapshotStore snapshots = new SnapshotStore(repository);
        Meanwhile<List<String>> damage = Meanwhile.start(snapshots::damage);
        try (FileMutex.Held _ = accept ? store.lock().exclusive() : store.lock().shared();
                Ledger ledger = Ledger.forReading(store)) {
            List<String> problems = new ArrayList<>(Audit.of(ledger, progress));

            ChainHead head = new ChainHead(repository);
            if (accept && problems.isEmpty()) {
                head.point(ledger);
            }
            Optional<ChainHead.Mark> seen = head.read();
            seen.filter(mark -> !mark.isIn(ledger)).ifPresent(mark -> problems.add(mismatch(mark, ledger.lastBatch())));
            if (problems.isEmpty() && !accept) {
                IndexCheck.of(store, ledger)
                        .ifPresent(problem -> problems.add(problem + ". 'rekal index' rebuilds it."));
            }
            problems.addAll(damage.result());
            long last = ledger.lastBatch();
            return new Verification(
                    ledger.number("SELECT count(*) FROM checkpoints"),
                    last,
                    ledger.number("SELECT sum(row_count)::BIGINT FROM batches"),
                    snapshots.count(),
                    last == 0 ? null : ledger.fingerprint(last),
                    last == 0 || seen.isPresent(),
                    problems);
        } catch (Ledger.Unreadable failure) {
            return failed(String.valueOf(failure.getMessage()).replace('\n', ' '));
        }
    }

    public static Verification failed(String problem) {
        return new Verification(0, 0, 0, 0, null, true, List.of(problem));
    }

    private static String mismatch(ChainHead.Mark mark, long last) {
        return (mark.batch() > last
                        ? "the ledger ends at batch " + last + ", and " + ChainHead.REF + " has seen batch "
                                + mark.batch() + ": its tail was cut off, or it was replaced"
                        : "batch " + mark.batch() + " is not the one that " + ChainHead.REF
                                + " has seen: the ledger was replaced or rewritten")
                + ". If you did that, run 'rekal verify --accept'.";
    }
}
