package rekal.engine.integrity;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rekal.capture.AsyncTask;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Audit;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.core.Engine;
import rekal.engine.snapshot.SnapshotStore;
import rekal.index.lucene.IndexCheck;

/** Checks a store's ledger, snapshots and index. */
public final class Verifier {
    private Verifier() {}

    /** With {@code accept}, the ref is pointed at a ledger that is sound in itself, and {@code beforeAccepting} runs first. */
    public static Verification verify(Engine engine, boolean accept, Runnable beforeAccepting, Progress progress) {
        Repository repository = engine.repository();
        Store store = Store.of(repository);
        if (!store.exists() && new ChainHead(repository).read().isPresent()) {
            return Verification.failed("the ledger " + store.ledger()
                    + " is gone. 'rekal init' brings back what its copy has; then run 'rekal verify --accept'.");
        }
        engine.read(progress).awaitCaptures();
        if (accept) {
            beforeAccepting.run();
        }
        SnapshotStore snapshots = new SnapshotStore(repository);
        AsyncTask<List<String>> damage = AsyncTask.start(snapshots::damage);
        try (FileMutex.Held _ = accept
                        ? store.lock(Store.Lock.LEDGER).exclusive()
                        : store.lock(Store.Lock.LEDGER).shared();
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
                    new LedgerCounts(ledger).checkpoints(),
                    last,
                    new LedgerCounts(ledger).rows(),
                    snapshots.count(),
                    last == 0 ? null : ledger.fingerprint(last),
                    last == 0 || seen.isPresent(),
                    problems);
        } catch (Ledger.Unreadable failure) {
            return Verification.failed(String.valueOf(failure.getMessage()).replace('\n', ' '));
        }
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
