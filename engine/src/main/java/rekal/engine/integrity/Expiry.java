package rekal.engine.integrity;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Takes old talk out of the store and its copies, and leaves the notes.
 *
 * <p>Unlike {@link Forgetting}, it lists nothing in the user's state folder. That list would grow without bound, and other clones
 * would erase the notes by it. The rows that are left keep the talk out of this ledger.
 */
public record Expiry(Repository repository) {
    /** Changes nothing. */
    public ErasurePreview preview(Instant until) {
        return Ledger.read(Store.of(repository), ledger -> {
            Erasure erasure = plan(ledger, until);
            return ErasurePreview.of(erasure, describe(erasure), ledger);
        });
    }

    /** What the copies of gone clones would lose, which may be talk that the ledger never had. Changes nothing. */
    public List<ExpiringCopy> previewCopies(Instant until) {
        return new CopyExpiry(repository, until, Ledger.read(Store.of(repository), Expiry::identities)).preview();
    }

    /** A failure is also left for {@code status} to name, until an expiry works. */
    public Forgotten run(Instant until, Progress progress) {
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            Forgotten expired = describe(erase(until, progress));
            SafeFiles.delete(store.expiryFailure());
            return expired;
        } catch (RekalException failure) {
            remember(failure);
            throw failure;
        }
    }

    /** The copies go before the ledger, so that whenever this is killed, none has more than the ledger does. */
    private Erasure erase(Instant until, Progress progress) {
        Erasure erasure;
        Set<String> sessions;
        try (Ledger ledger = Ledger.forReading(Store.of(repository))) {
            erasure = plan(ledger, until);
            sessions = identities(ledger);
        }
        List<String> unreached = new CopyExpiry(repository, until, sessions).run();
        if (!erasure.isEmpty()) {
            Purge.ofExpiredTalk(repository, erasure, progress);
        }
        if (!unreached.isEmpty()) {
            throw new RekalException("this ledger no longer has the old talk, but a copy in your data folder may:\n"
                    + String.join("\n", unreached) + "\nMend that, and run 'rekal forget --expired'.");
        }
        return erasure;
    }

    private static Set<String> identities(Ledger ledger) {
        return SealedRows.all(ledger, Table.SESSION_RECORDS).stream()
                .map(row -> row.record().sessionIdentity())
                .collect(Collectors.toSet());
    }

    private Erasure plan(Ledger ledger, Instant until) {
        return new OldTalk(ledger, until).expiring(ForgottenHere.of(repository));
    }

    private static Forgotten describe(Erasure erasure) {
        return Forgotten.of(erasure, List.of(), List.of(), false);
    }

    private void remember(RekalException failure) {
        try {
            SafeFiles.replaceCache(Store.of(repository).expiryFailure(), String.valueOf(failure.getMessage()));
        } catch (RekalException also) {
            failure.addSuppressed(also);
        }
    }
}
