package rekal.engine.share;

import java.util.List;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.StoredNote;
import rekal.engine.core.ReadView;

/** Asks the {@link Gate} which earlier notes a writer may read. */
public final class ReadableNotes {
    private ReadableNotes() {}

    public static List<StoredNote> among(List<StoredNote> notes, ReadView view) {
        List<String> sessions =
                notes.stream().map(StoredNote::sessionId).distinct().toList();
        return notes.isEmpty()
                ? notes
                : view.ledger(ledger -> new Gate(view.repository(), ledger, CommitTurns.Use.PASSING_ON)
                        .readable(notes, CallSources.of(ledger, sessions).values()));
    }
}
