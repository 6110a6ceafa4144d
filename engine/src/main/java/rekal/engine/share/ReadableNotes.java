package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.StoredNote;
import rekal.engine.core.ReadView;

/** Asks the {@link Gate} which earlier notes a writer may read. None that another clone has written is among them. */
public final class ReadableNotes {
    private ReadableNotes() {}

    public static List<StoredNote> among(List<StoredNote> notes, ReadView view) {
        List<String> sessions =
                notes.stream().map(StoredNote::sessionId).distinct().toList();
        if (notes.isEmpty()) {
            return notes;
        }
        return view.ledger(ledger -> {
            Map<UUID, CallSources> calls = CallSources.of(ledger, sessions);
            // A session that has gone on here also has the notes that came with it.
            return new Gate(view.repository(), ledger, CommitTurns.Use.PASSING_ON)
                    .readable(notes, calls.values()).stream()
                            .filter(note ->
                                    !requireNonNull(calls.get(note.call())).synced())
                            .toList();
        });
    }
}
