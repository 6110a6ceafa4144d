package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.engine.notes.NoteLister;

/** The JSON of {@code notes}. */
public record NoteListView(List<Entry> notes, int total) {
    record Entry(
            String id,
            String kind,
            String text,
            int weight,
            String standing,
            @Nullable String standingCommit,
            @Nullable String commit,
            List<String> lines,
            String writer,
            boolean reworded,
            List<Cited> cites) {}

    record Cited(String sessionId, int turn, String role, String text) {}

    public static NoteListView of(NoteLister.Listing listing) {
        return new NoteListView(
                listing.notes().stream().map(NoteListView::entry).toList(), listing.total());
    }

    private static Entry entry(NoteLister.Listed listed) {
        StoredNote note = listed.note();
        return new Entry(
                note.id(),
                note.kind().label(),
                note.text(),
                note.weight(),
                listed.standing().state().label(),
                listed.standing().commit(),
                listed.commit(),
                note.lines().stream().map(StoredNote.Anchor::place).toList(),
                note.writer(),
                note.reworded(),
                note.cites().stream()
                        .map(cited -> new Cited(
                                cited.sessionId(), cited.turn(), cited.role().label(), cited.text()))
                        .toList());
    }
}
