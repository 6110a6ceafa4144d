package rekal.engine.copy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteErasure;

/**
 * Frames without what the user has forgotten. A title is known by its session's turns and a commit by its call, and those may be
 * in other frames. So the sessions that lose text are gathered whole, and only those.
 */
final class Remains implements UnaryOperator<RowLog.Frame> {
    /** By session, what is left of the rows that are still to come. */
    private final Map<String, Iterator<LedgerRow>> left = new HashMap<>();

    private final UnaryOperator<LedgerRow> change;
    private final UnaryOperator<LedgerRow> ofNotes;
    private boolean changesAny;

    /**
     * Reads the frames once or twice. Then {@link #apply} takes each of them again, in their order.
     *
     * @param change a further one, to each row
     */
    Remains(RowLog.Source frames, ForgottenHere forgotten, UnaryOperator<LedgerRow> change) {
        this.change = change;
        NoteErasure notes = new NoteErasure();
        Map<String, List<LedgerRow>> losing = new HashMap<>();
        frames.forEach(frame -> {
            List<LedgerRow> remains = forgotten.remainsOf(frame.rows());
            for (int at = 0; at < remains.size(); at++) {
                if (!remains.get(at).isSameAs(frame.rows().get(at))) {
                    losing.putIfAbsent(remains.get(at).sessionId(), new ArrayList<>());
                }
                LedgerRow changed = change.apply(remains.get(at));
                changesAny |= !changed.isSameAs(frame.rows().get(at));
                notes.add(frame.rows().get(at), changed);
            }
        });
        if (!losing.isEmpty()) {
            frames.forEach(frame -> frame.rows().forEach(row -> {
                List<LedgerRow> session = losing.get(row.sessionId());
                if (session != null) {
                    session.add(row);
                }
            }));
        }
        losing.forEach((id, rows) -> {
            List<LedgerRow> remains = forgotten.remainsOf(rows);
            IntStream.range(0, rows.size()).forEach(at -> notes.add(rows.get(at), remains.get(at)));
            left.put(id, remains.iterator());
        });
        ofNotes = notes.remains();
    }

    boolean changesAny() {
        return changesAny;
    }

    @Override
    public RowLog.Frame apply(RowLog.Frame frame) {
        return frame.map(row -> {
            Iterator<LedgerRow> session = left.get(row.sessionId());
            return ofNotes.apply(change.apply(session == null ? row : session.next()));
        });
    }
}
