package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.index.link.Code;
import rekal.index.link.Evidence;
import rekal.search.why.Explanation;

/** An explanation for a person. {@code target} is what they asked about, as they wrote it. */
public record WhyText(Console console, String target) {
    private static final int MAX_LISTED = 6;

    public void print(Explanation explanation) {
        if (explanation.sessions().isEmpty()) {
            return;
        }
        console.print(opening(explanation));
        for (Explanation.Source source : explanation.sessions()) {
            console.print("");
            print(source, explanation);
        }
        if (explanation.total() > explanation.sessions().size()) {
            console.print("\n"
                    + console.styled(
                            Style.DIM,
                            Text.count(
                                            explanation.total()
                                                    - explanation.sessions().size(),
                                            "more session") + ": add -n " + explanation.total()));
        }
    }

    private String opening(Explanation explanation) {
        String commit = explanation.commit();
        String share = explanation.explained() + " of "
                + Text.count(explanation.asked(), explanation.path() == null ? "commit" : "line") + " from "
                + Text.count(explanation.total(), "session");
        return Stream.of(
                        explanation.path() != null || commit == null ? Text.oneLine(target) : "",
                        commit == null
                                ? ""
                                : console.styled(Style.COMMIT, Text.shortHash(commit)) + "  "
                                        + Text.oneLine(requireNonNullElse(explanation.subject(), "")),
                        explanation.asked() > 1
                                ? "(" + share + ")"
                                : commit == null && explanation.path() != null ? "(not committed yet)" : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("  "));
    }

    private void print(Explanation.Source source, Explanation explanation) {
        SessionText text = new SessionText(console);
        Explanation.Place place = source.place();
        console.print(text.heading(
                source.session(),
                requireNonNullElse(place.time(), source.session().startedAt()),
                null));
        if (explanation.asked() > 1 && !source.lines().isEmpty()) {
            detail("lines "
                    + Text.listed(
                            source.lines().stream()
                                    .map(span -> span.first() + (span.last() > span.first() ? "-" + span.last() : ""))
                                    .toList(),
                            MAX_LISTED));
        }
        if (explanation.commit() == null && !source.commits().isEmpty()) {
            detail("in "
                    + Text.listed(source.commits().stream().map(Text::shortHash).toList(), MAX_LISTED));
        }
        source.turns()
                .forEach(quote -> text.passage(quote.role().label(), quote.snippet(), List.of())
                        .forEach(console::print));
        Code code = source.footprint().code();
        detail("evidence: " + source.evidence().stream().map(Evidence::label).collect(Collectors.joining(", "))
                + (code == null ? "" : "; " + SessionText.of(code)));
        detail("rekal show " + place.shortId() + " --turn " + place.turn());
    }

    private void detail(String line) {
        console.print(SessionText.INDENT + console.styled(Style.DIM, line));
    }

    /** What to say when there is no session. */
    public String absence(Explanation explanation) {
        String commit = explanation.commit();
        String none = "no recorded session for " + target
                + (commit == null
                        ? ""
                        : " (" + Text.shortHash(commit) + " " + requireNonNullElse(explanation.subject(), "") + ")");
        if (explanation.asked() == 0) {
            return none + (explanation.path() == null ? ": the range is empty." : ": it is blank.");
        }
        if (commit == null || explanation.nearby().isEmpty()) {
            return none + ".";
        }
        Explanation.Place place = explanation.nearby().getFirst().place();
        return none + ".\n"
                + (explanation.path() == null
                        ? "A session edited the same files shortly before: rekal show " + place.shortId() + " --turn "
                                + place.turn()
                        : "A session had a part in that commit: rekal why " + Text.shortHash(commit));
    }
}
