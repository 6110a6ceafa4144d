package rekal.engine.integrity;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.Redactor;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.copy.CopyFolder;
import rekal.engine.copy.DataFolder;
import rekal.engine.copy.Kinship;

/** Forgets in every copy in the user's data folder. Those of other clones may have rows that this ledger never had. */
record CopyErasure(Repository repository) {
    /** Call it once the losses are listed, so that no clone writes them back. Returns why some copies could not be changed. */
    List<String> run(Unwanted unwanted, Erasure erasure) {
        DataFolder data = new DataFolder(repository.environment());
        List<String> problems = new ArrayList<>();
        // Even with no copy yet: another clone may be about to write its first.
        try (FileMutex.Held _ = data.lock()) {
            if (unwanted instanceof Unwanted.Session(String _, Integer turn) && turn == null) {
                listRestOfSessions(erasure.sessions(), _ -> true, data);
            } else if (unwanted instanceof Unwanted.Talk(Instant until, String _)) {
                listRestOfSessions(erasure.sessions(), row -> until == null || isSaidBy(until, row), data);
            }
            ForgottenHere forgotten = ForgottenHere.of(repository);
            data.scrub(_ -> true, forgotten, copy -> changeIn(copy, unwanted), problems::add);
        } catch (RekalException failure) {
            problems.add(RekalException.reason(failure));
        }
        return problems;
    }

    private static boolean isSaidBy(Instant until, LedgerRow row) {
        return !row.table().isOfNotes()
                && row.time().filter(time -> !time.isAfter(until)).isPresent();
    }

    /** A session may have gone on in another clone. */
    private void listRestOfSessions(Set<String> ids, Predicate<LedgerRow> unwanted, DataFolder data) {
        Set<String> identities = Ledger.read(
                        Store.of(repository), ledger -> SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, ids))
                .stream()
                .map(row -> row.record().sessionIdentity())
                .collect(Collectors.toSet());
        new ForgottenRecords(repository.environment().home())
                .add(data.each(_ -> true, copy -> copy.keysOfText(identities, unwanted), _ -> {}).stream()
                        .flatMap(Set::stream)
                        .map(key -> new ForgottenRecords.Loss(key, true, Set.of(), Set.of()))
                        .toList());
    }

    /** One repository's patterns could take ordinary text out of another's conversations. */
    private UnaryOperator<LedgerRow> changeIn(CopyFolder copy, Unwanted unwanted) {
        if (unwanted instanceof Unwanted.Secret(String secret)) {
            return row -> ErasurePlanner.without(secret, row);
        }
        if (unwanted instanceof Unwanted.Patterns && Kinship.of(copy, repository) != Kinship.UNRELATED) {
            Redactor redactor = Redactor.of(repository);
            return row -> row.mapWords(redactor::redact);
        }
        return UnaryOperator.identity();
    }
}
