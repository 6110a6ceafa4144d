package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Role;
import rekal.search.SearchResult;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;

/** A reason for a person: its standing, its words, and where to read on. */
record ReasonText(Console console, boolean explain, StandingText marks) {
    /** {@code remark} follows the speaker, unless it is empty. */
    void print(Reason reason, String remark) {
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
        console.print(SessionText.INDENT + console.styled(Style.DIM, sourceOf(reason)));
    }

    static String labelOfNote(boolean reworded) {
        return reworded ? "reworded note" : "model's note";
    }

    private static String labelOf(Reason reason) {
        Role role = reason.role();
        String speaker = role == null ? "commit message" : role.label();
        return switch (reason.kind()) {
            case WRITTEN, COMMIT -> reason.earlier() ? speaker + ", of an earlier form" : speaker;
            case DISCUSSED -> "related, " + speaker;
            case LATER -> "later, " + speaker;
        };
    }

    private String sourceOf(Reason reason) {
        Explanation.Place place = reason.place();
        String who = reason.role() == null || reason.role() == Role.HUMAN ? reason.author() : null;
        String about = Stream.of(
                        reason.time() == null ? null : console.date(reason.time()),
                        who,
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
