package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.index.link.Evidence;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;
import rekal.search.why.WhyAnswer;

/**
 * An answer for a person: the code, the commits that shaped it, its reasons, and then the sessions that made it.
 *
 * @param limit at most so many of the newest commits are listed
 */
public record WhyText(Console console, WhyAnswer answer, boolean explain, int limit) {
    private static final int MAX_LISTED = 6;
    private static final int LONGEST_CODE_LINE = 160;
    static final int LONGEST_SUBJECT = 90;
    /** Of a session's heading. Its title is often the start of a long prompt. */
    private static final int LONGEST_HEADING = 85;

    public void print() {
        Explanation explanation = answer.explanation();
        ReasonText reasons = new ReasonText(console, explain, new StandingText(console));
        HistoryText history = new HistoryText(console, answer, reasons, limit);
        if (explanation.sessions().isEmpty() && answer.reasons().isEmpty() && !history.isWorthTelling()) {
            return;
        }
        console.print(history.removal().orElseGet(() -> opening(history.isWorthTelling())));
        printCode();
        WhyAnswer.Origin origin = answer.origin();
        if (origin != null && !history.isWorthTelling()) {
            detail("grew from a line of " + Text.shortHash(origin.commit()) + "  "
                    + Text.cut(Text.oneLine(origin.subject()), LONGEST_SUBJECT));
        }
        Map<Boolean, List<Reason>> byPlace = answer.reasons().stream()
                .filter(reason -> !history.tells(reason))
                // The opening has the subject already.
                .filter(reason ->
                        reason.kind() != Reason.Kind.COMMIT || !reason.text().equals(subject()))
                .collect(Collectors.partitioningBy(reason -> goesBefore(history, reason)));
        byPlace.getOrDefault(true, List.of()).forEach(reason -> print(reasons, reason, ""));
        history.print();
        byPlace.getOrDefault(false, List.of()).forEach(reason -> print(reasons, reason, history.ageOf(reason)));
        printLackOfReason();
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

    /** Work that is not committed is newer than any commit. Notes that stand go first too, unless the list opens with one. */
    private boolean goesBefore(HistoryText history, Reason reason) {
        if (!history.isWorthTelling()) {
            return reason.isUncommitted() && !hasNote();
        }
        return reason.isUncommitted()
                || (reason.note() != null && !reason.standing().isDead() && !history.opensWithANote());
    }

    private void printLackOfReason() {
        List<Explanation.Source> sessions = answer.explanation().sessions();
        if (!sessions.isEmpty()
                && !hasNote()
                && allReasons().noneMatch(reason -> reason.kind() == Reason.Kind.WRITTEN)) {
            Explanation.Place place = sessions.getFirst().place();
            console.print("\n" + SessionText.INDENT + "No reason found in session " + place.shortId()
                    + ", which made it: " + readOn(place));
        }
    }

    private Stream<Reason> allReasons() {
        return Stream.concat(
                answer.reasons().stream(),
                answer.history().changes().stream().flatMap(change -> Stream.ofNullable(change.reason())));
    }

    public boolean hasNote() {
        return allReasons().anyMatch(reason -> reason.note() != null);
    }

    private String opening(boolean withHistory) {
        Explanation explanation = answer.explanation();
        // The commit that wrote the lines need not be the last that changed them.
        String commit = withHistory ? null : explanation.commit();
        String share = explanation.explained() + " of "
                + Text.count(explanation.asked(), explanation.path() == null ? "commit" : "line") + " from "
                + Text.count(explanation.total(), "session");
        String uncommitted = explanation.commit() == null && explanation.path() != null ? "(not committed yet)" : "";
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

    private void print(ReasonText reasons, Reason reason, String remark) {
        console.print("");
        reasons.print(reason, remark, reason.equals(answer.reasons().getFirst()));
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
            detail(describe(detour) + (commits.isEmpty() ? "" : ", for " + commits));
        } else if (!commits.isEmpty()
                && (explanation.commit() == null
                        || (explanation.path() != null && source.lines().isEmpty()))) {
            detail("in " + commits);
        }
        detail("evidence: " + source.evidence().stream().map(Evidence::label).collect(Collectors.joining(", ")));
        detail(readOn(place));
    }

    public static String describe(WhyAnswer.Detour detour) {
        return (detour.changed() ? "wrote an earlier form" : "wrote it")
                + (detour.path() == null ? "" : " in another file, " + Text.oneLine(detour.path()));
    }

    private String readOn(Explanation.Place place) {
        return ReasonText.readOn(console, place);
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
