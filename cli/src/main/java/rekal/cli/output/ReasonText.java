package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Role;
import rekal.search.SearchResult;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;

/** A reason for a person: its standing, its words, and where to read on. */
record ReasonText(Console console, boolean explain, StandingText marks) {
    private static final int LONGEST_CITATION = 200;

    /** {@code remark} follows the speaker, unless it is empty. */
    void print(Reason reason, String remark) {
        print(reason, remark, false);
    }

    /** With {@code cited}, a note is followed by the main statement that it cites. */
    void print(Reason reason, String remark, boolean cited) {
        marks.line(reason.standing(), SessionText.INDENT).ifPresent(console::print);
        QuoteText quote = new QuoteText(console);
        quote.lines(
                        labelOf(reason) + (remark.isEmpty() ? "" : ", " + remark),
                        reason.text(),
                        reason.highlights().stream()
                                .map(mark -> new SearchResult.Highlight(mark.start(), mark.end()))
                                .toList())
                .forEach(console::print);
        if (explain) {
            quote.score(reason.shares()).forEach(console::print);
        }
        Reason.Note note = reason.note();
        if (cited && note != null) {
            Reason.Citation source = note.cites().getFirst();
            quote.lines("from " + source.role().label(), Text.cut(source.text(), LONGEST_CITATION), List.of())
                    .forEach(console::print);
        }
        console.print(SessionText.INDENT + console.styled(Style.DIM, sourceOf(reason)));
    }

    private static String labelOf(Reason reason) {
        String speaker = speakerOf(reason);
        return switch (reason.kind()) {
            case WRITTEN, COMMIT, NOTE -> reason.earlier() ? speaker + ", of an earlier form" : speaker;
            case DISCUSSED -> "related, " + speaker;
            case LATER -> "later, " + speaker;
        };
    }

    private static String speakerOf(Reason reason) {
        Reason.Note note = reason.note();
        if (note != null) {
            return Reason.Note.labelOf(note.reworded());
        }
        Role role = reason.role();
        return role == null ? "commit message" : role.label();
    }

    private String sourceOf(Reason reason) {
        Explanation.Place place = reason.place();
        Reason.Note note = reason.note();
        String who = place == null || reason.role() == Role.HUMAN ? reason.author() : null;
        String about = Stream.of(
                        reason.time() == null ? null : console.date(reason.time()),
                        who,
                        note == null ? null : "note " + note.id(),
                        reason.kind() == Reason.Kind.DISCUSSED ? "names this code, but did not write it" : null)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
        String commit = Text.shortHash(requireNonNullElse(reason.commit(), ""));
        return (place == null ? console.pasteable().command("git", "show " + commit) : readOn(console, place))
                + (about.isEmpty() ? "" : "  # " + Text.oneLine(about));
    }

    static String readOn(Console console, Explanation.Place place) {
        return console.pasteable().command("rekal", "show " + place.shortId() + " --turn " + place.turn());
    }
}
