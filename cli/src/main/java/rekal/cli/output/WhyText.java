package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Role;
import rekal.index.link.CodeStatus;
import rekal.index.link.Evidence;
import rekal.search.SearchResult;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;
import rekal.search.why.WhyAnswer;

/** An answer for a person: the code, its reasons, and then the sessions that made it. */
public record WhyText(Console console, WhyAnswer answer, boolean explain, Predicate<StoredSession> wasDropped) {
    private static final int MAX_LISTED = 6;
    private static final int LONGEST_CODE_LINE = 160;
    private static final int LONGEST_SUBJECT = 90;
    /** Of a session's heading. Its title is often the start of a long prompt. */
    private static final int LONGEST_HEADING = 85;

    public void print() {
        Explanation explanation = answer.explanation();
        if (explanation.sessions().isEmpty() && answer.reasons().isEmpty()) {
            return;
        }
        console.print(opening());
        printCode();
        WhyAnswer.Origin origin = answer.origin();
        if (origin != null) {
            detail("grew from a line of " + Text.shortHash(origin.commit()) + "  "
                    + Text.cut(Text.oneLine(origin.subject()), LONGEST_SUBJECT));
        }
        for (Reason reason : answer.reasons()) {
            // The opening has the subject already.
            if (reason.kind() != Reason.Kind.COMMIT || !reason.text().equals(subject())) {
                console.print("");
                print(reason);
            }
        }
        for (Explanation.Source source : explanation.sessions()) {
            console.print("");
            print(source);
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

    private String opening() {
        Explanation explanation = answer.explanation();
        String commit = explanation.commit();
        String share = explanation.explained() + " of "
                + Text.count(explanation.asked(), explanation.path() == null ? "commit" : "line") + " from "
                + Text.count(explanation.total(), "session");
        String uncommitted = commit == null && explanation.path() != null ? "(not committed yet)" : "";
        return Stream.of(
                        explanation.path() != null || commit == null ? Text.oneLine(answer.target()) : "",
                        commit == null ? "" : console.styled(Style.COMMIT, Text.shortHash(commit)) + "  " + subject(),
                        explanation.asked() > 1 ? "(" + share + ")" : uncommitted)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("  "));
    }

    private String subject() {
        return Text.cut(Text.oneLine(requireNonNullElse(answer.explanation().subject(), "")), LONGEST_SUBJECT);
    }

    private void printCode() {
        List<String> lines = requireNonNullElse(answer.code(), "").lines().toList();
        lines.forEach(line -> console.print(SessionText.INDENT
                + console.styled(Style.DIM, "| ")
                + console.styled(
                        Style.BOLD,
                        Text.cut(
                                Text.safe(line.replace("\t", "    ")),
                                Math.min(LONGEST_CODE_LINE, console.width() - 4)))));
        if (!lines.isEmpty() && answer.explanation().asked() > lines.size()) {
            detail("| …");
        }
    }

    private void print(Reason reason) {
        Role role = reason.role();
        String speaker = role == null ? "commit message" : role.label();
        String label = switch (reason.kind()) {
            case WRITTEN, COMMIT -> reason.earlier() ? speaker + ", of an earlier form" : speaker;
            case DISCUSSED -> "related, " + speaker;
            case LATER -> "later, " + speaker;
        };
        new QuoteText(console)
                .lines(
                        label,
                        reason.text(),
                        reason.highlights().stream()
                                .map(mark -> new SearchResult.Highlight(mark.start(), mark.end()))
                                .toList())
                .forEach(console::print);
        if (explain) {
            new QuoteText(console).score(reason.shares()).forEach(console::print);
        }
        Explanation.Place place = reason.place();
        String who = role == null || role == Role.HUMAN ? reason.author() : null;
        String about = Stream.of(
                        reason.time() == null ? null : console.date(reason.time()),
                        who,
                        reason.kind() == Reason.Kind.DISCUSSED ? "names this code, but did not write it" : null)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(", "));
        String commit = Text.shortHash(requireNonNullElse(reason.commit(), ""));
        detail((place == null ? console.pasteable().command("git", "show " + commit) : readOn(place))
                + (about.isEmpty() ? "" : "  # " + Text.oneLine(about)));
    }

    private void print(Explanation.Source source) {
        Explanation explanation = answer.explanation();
        Explanation.Place place = source.place();
        console.print(new SessionText(console)
                .heading(
                        source.session(),
                        requireNonNullElse(place.time(), source.session().startedAt()),
                        null,
                        LONGEST_HEADING));
        if (explanation.asked() > 1 && !source.lines().isEmpty()) {
            detail("lines "
                    + Text.listed(
                            source.lines().stream()
                                    .map(span -> span.first() + (span.last() > span.first() ? "-" + span.last() : ""))
                                    .toList(),
                            MAX_LISTED));
        }
        WhyAnswer.Detour detour = answer.detours().get(source.session().id());
        String commits =
                Text.listed(source.commits().stream().map(Text::shortHash).toList(), MAX_LISTED);
        if (detour != null) {
            detail((detour.changed() ? "wrote an earlier form" : "wrote it")
                    + (detour.path() == null ? "" : " in another file, " + Text.oneLine(detour.path()))
                    + (commits.isEmpty() ? "" : ", for " + commits));
        } else if (explanation.commit() == null && !commits.isEmpty()) {
            detail("in " + commits);
        }
        CodeStatus code = source.footprint().code();
        // These lines are in the file, so "abandoned" would mislead, whatever became of the session's other code.
        boolean told = code != null && !(explanation.path() != null && code.state() == CodeStatus.State.ABANDONED);
        detail("evidence: " + source.evidence().stream().map(Evidence::label).collect(Collectors.joining(", "))
                + (code != null && told ? "; " + SessionText.of(code, () -> wasDropped.test(source.session())) : ""));
        detail(readOn(place));
    }

    private String readOn(Explanation.Place place) {
        return console.pasteable().command("rekal", "show " + place.shortId() + " --turn " + place.turn());
    }

    private void detail(String line) {
        console.print(SessionText.INDENT + console.styled(Style.DIM, line));
    }

    /** What to say when there is no session. */
    public String absence() {
        Explanation explanation = answer.explanation();
        String commit = explanation.commit();
        String none = "no recorded session for " + answer.target()
                + (commit == null || !answer.reasons().isEmpty()
                        ? ""
                        : " (" + Text.shortHash(commit) + " " + requireNonNullElse(explanation.subject(), "") + ")");
        if (explanation.asked() == 0) {
            return none + (explanation.path() == null ? ": the range is empty." : ": it is blank.");
        }
        if (commit == null || explanation.nearby().isEmpty()) {
            return none + ".";
        }
        Explanation.Source near = explanation.nearby().getFirst();
        if (explanation.path() == null) {
            return none + ".\nA session edited the same files shortly before: " + readOn(near.place());
        }
        return none
                + (answer.detours().containsKey(near.session().id())
                        ? ".\nA session wrote the line that it grew from: " + readOn(near.place())
                        : ".\nA session had a part in that commit: "
                                + console.pasteable().command("rekal", "why " + Text.shortHash(commit)));
    }
}
