package rekal.engine.notes;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteCall;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Journal;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.IndexUpdater;
import rekal.engine.share.ShareRequests;

/** Adds what writers have answered to the ledger. */
public record NoteKeeper(Repository repository) {
    /**
     * Leaves out a call if any of its turns has been noted, rewound or forgotten since its prompt was made, in this clone or
     * another. Returns those that it kept. Fails while a forgotten secret cannot be recognised.
     */
    public List<NoteCall> keep(List<NoteCall> calls) {
        Store store = Store.of(repository);
        List<NoteCall> kept = new ArrayList<>();
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            ForgottenSecrets.of(repository).requireRecognised();
            try (Ledger ledger = Ledger.forWriting(store)) {
                Predicate<NoteCall> hasForgottenText = hasForgottenText(ledger);
                LedgerNotes notes = new LedgerNotes(ledger);
                Set<UUID> taken = new HashSet<>(
                        notes.notedTurns(calls.stream().map(NoteCall::sessionId).toList()));
                Batch batch = new Batch();
                for (NoteCall call : calls) {
                    if (Collections.disjoint(taken, call.turns())
                            && !notes.isOutdated(call.sources(), call.basis())
                            && !hasForgottenText.test(call)) {
                        taken.addAll(call.turns());
                        call.rows(ledger).forEach(batch::add);
                        kept.add(call);
                    }
                }
                batch.commit(ledger, "notes", Instant.now());
                new ChainHead(repository).advance(ledger);
            }
            new CopyWriter(repository).catchUp().ifPresent(new Journal(store)::log);
            IndexUpdater.catchUp(repository, Progress.NONE);
        }
        if (!kept.isEmpty()) {
            ShareRequests.askForAPush(repository);
        }
        return kept;
    }

    /** A {@code forget} in another clone leaves no trace in this ledger, and nor does one of a word that only the reply has. */
    private Predicate<NoteCall> hasForgottenText(Ledger ledger) {
        ForgottenHere forgotten = ForgottenHere.of(repository);
        Predicate<LedgerRow> elsewhere = forgotten.inAnotherClone(ledger);
        return call -> {
            List<LedgerRow> rows = call.rows(ledger);
            return SealedRows.withKeys(ledger, Table.TURN_RECORDS, call.turns()).stream()
                            .anyMatch(turn -> elsewhere.test(turn.record()))
                    || forgotten.changesAnyOf(rows);
        };
    }
}
