package rekal.engine.notes;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.NoteCall;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Journal;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.IndexUpdater;

/** Adds what writers have answered to the ledger. */
public record NoteKeeper(Repository repository) {
    /** Leaves out a call if any of its turns has been noted or forgotten since its prompt was made. Returns those that it kept. */
    public List<NoteCall> keep(List<NoteCall> calls) {
        Store store = Store.of(repository);
        List<NoteCall> kept = new ArrayList<>();
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            try (Ledger ledger = Ledger.forWriting(store)) {
                LedgerNotes notes = new LedgerNotes(ledger);
                Set<UUID> taken = new HashSet<>(notes.notedTurns(calls.stream().map(NoteCall::sessionId).toList()));
                Batch batch = new Batch();
                for (NoteCall call : calls) {
                    if (Collections.disjoint(taken, call.turns()) && !notes.anyErasedAfter(call.basis(), call.sources())) {
                        taken.addAll(call.turns());
                        call.addTo(batch);
                        kept.add(call);
                    }
                }
                batch.commit(ledger, "notes", Instant.now());
                new ChainHead(repository).advance(ledger);
            }
            new CopyWriter(repository).catchUp().ifPresent(new Journal(store)::log);
            IndexUpdater.catchUp(repository, Progress.NONE);
        }
        return kept;
    }
}
