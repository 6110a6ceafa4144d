package rekal.cli.output;

import java.util.List;
import rekal.capture.ledger.StoredNote;
import rekal.engine.notes.NoteLister;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;

/** A list of notes for a person. */
public record NoteListText(Console console) {
    private static final int MOST_PLACES = 3;

    public void print(NoteLister.Listing listing) {
        StandingText marks = new StandingText(console);
        String gap = "";
        for (NoteLister.Listed listed : listing.notes()) {
            console.print(gap + headingOf(listed));
            gap = "\n";
            StoredNote note = listed.note();
            marks.line(listed.standing(), SessionText.INDENT).ifPresent(console::print);
            new QuoteText(console)
                    .lines(Reason.Note.labelOf(note.reworded()), note.text(), List.of())
                    .forEach(console::print);
            StoredNote.Citation cited = note.cites().getFirst();
            Explanation.Place place = new Explanation.Place(cited.sessionId(), cited.turn(), cited.time());
            String date = cited.time() == null ? "" : "  # " + console.date(cited.time());
            console.print(SessionText.INDENT + console.styled(Style.DIM, ReasonText.readOn(console, place) + date));
        }
        int more = listing.total() - listing.notes().size();
        if (more > 0) {
            console.print(
                    "\n" + console.styled(Style.DIM, Text.count(more, "more note") + ": add -n " + listing.total()));
        }
    }

    private String headingOf(NoteLister.Listed listed) {
        StoredNote note = listed.note();
        String commit = listed.commit();
        List<String> places =
                note.lines().stream().map(StoredNote.Anchor::place).toList();
        return console.styled(Style.BOLD, note.id()) + "  " + note.kind().label()
                + (commit == null ? "" : "  " + console.styled(Style.COMMIT, Text.shortHash(commit)))
                + (places.isEmpty() ? "" : "  " + Text.oneLine(Text.listed(places, MOST_PLACES)));
    }
}
