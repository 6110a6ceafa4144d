package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.search.why.CodeHistory;
import rekal.search.why.Reason;
import rekal.search.why.WhyAnswer;

/** The commits that shaped some lines, for a person: the newest {@code limit}, and the oldest. */
record HistoryText(Console console, WhyAnswer answer, ReasonText reasons, int limit) {
    private static final int MOST_REMOVED_LINES = 2;
    private static final int LONGEST_LINE = 120;

    /** Not for one line, or for lines that one commit added: the opening names that commit. */
    boolean isWorthTelling() {
        CodeHistory history = answer.history();
        List<CodeHistory.Change> changes = history.changes();
        return history.cut() != null
                || history.removal() != null
                || (answer.explanation().asked() > 1
                        && !changes.stream()
                                .allMatch(change -> change.commit()
                                        .equals(answer.explanation().commit())));
    }

    /** The opening for a name or a file that is gone. */
    Optional<String> removal() {
        return Optional.ofNullable(answer.history().removal()).map(removal -> {
            String renamedTo = removal.renamedTo();
            String path = requireNonNullElse(answer.explanation().path(), "");
            return Text.oneLine(answer.target() + (renamedTo == null ? " was removed" : " was renamed to " + renamedTo))
                    + " in " + console.styled(Style.COMMIT, Text.shortHash(removal.commit()))
                    + (path.equals(answer.target()) ? "" : Text.oneLine(". It was in " + path));
        });
    }

    boolean opensWithANote() {
        return answer.history().changes().stream()
                .limit(1)
                .flatMap(change -> Stream.ofNullable(change.reason()))
                .anyMatch(reason -> reason.note() != null);
    }

    /** Whether the list has these words already. */
    boolean tells(Reason reason) {
        return isWorthTelling()
                && shown().stream()
                        .anyMatch(change -> reason.text().equals(change.subject())
                                || reasonOf(change).filter(reason::equals).isPresent());
    }

    /** Where one of the answer's own reasons has the change's short one, it takes that one's place. */
    private Optional<Reason> reasonOf(CodeHistory.Change change) {
        return Optional.ofNullable(change.reason())
                .map(brief -> answer.reasons().stream()
                        .filter(reason -> reason.text().contains(brief.text())
                                && (reason.note() == null) == (brief.note() == null))
                        .findFirst()
                        .orElse(brief));
    }

    /** For a quote that was given for an earlier change than the latest, a remark that says so. */
    String ageOf(Reason reason) {
        List<CodeHistory.Change> changes = answer.history().changes();
        boolean older = isWorthTelling()
                && reason.note() == null
                && changes.stream().skip(1).anyMatch(change -> change.commit().equals(reason.commit()));
        return older ? "before " + Text.shortHash(changes.getFirst().commit()) : "";
    }

    private List<CodeHistory.Change> shown() {
        List<CodeHistory.Change> changes = answer.history().changes();
        return changes.size() - 1 <= limit
                ? changes
                : Stream.concat(changes.stream().limit(limit), Stream.of(changes.getLast()))
                        .toList();
    }

    void print() {
        if (!isWorthTelling()) {
            return;
        }
        List<CodeHistory.Change> shown = shown();
        int all = answer.history().changes().size();
        console.print("");
        for (int at = 0; at < shown.size(); at++) {
            boolean oldest = at == shown.size() - 1;
            if (oldest && shown.size() < all) {
                dim(Text.count(all - shown.size(), "more commit") + ": add -n " + all);
            }
            print(shown.get(at), oldest);
        }
        switch (answer.history().cut()) {
            case LIMIT ->
                dim("Older changes are left out: rekal lists at most " + CodeHistory.MOST_CHANGES + ", from the last "
                        + Text.grouped(CodeHistory.MOST_COMMITS_READ) + " commits. --at REV starts further back.");
            case CLONE -> dim("Older changes are left out: this clone lacks their commits or files.");
            case null -> {}
        }
    }

    private void print(CodeHistory.Change change, boolean oldest) {
        console.print(console.styled(Style.COMMIT, Text.shortHash(change.commit())) + "  " + console.date(change.time())
                + "  " + Text.oneLine(change.author()) + " " + verbOf(change, oldest) + ": "
                + Text.cut(Text.oneLine(change.subject()), WhyText.LONGEST_SUBJECT));
        // The code above shows what was added, and nothing else shows what was taken out.
        if (change.kind() == CodeHistory.Kind.REMOVED && !isTheRemoval(change)) {
            change.removed().stream()
                    .limit(MOST_REMOVED_LINES)
                    .map(line -> Text.cut(Text.oneLine(line.strip()), Math.min(LONGEST_LINE, console.width() - 4)))
                    .forEach(line -> console.print(SessionText.INDENT + console.styled(Style.REMOVED, "- " + line)));
        }
        reasonOf(change)
                .filter(reason -> !reason.text().equals(change.subject()))
                .ifPresent(reason -> reasons.print(reason, ""));
    }

    private String verbOf(CodeHistory.Change change, boolean oldest) {
        CodeHistory.Removal removal = answer.history().removal();
        if (removal != null && isTheRemoval(change)) {
            return removal.renamedTo() == null ? "removed" : "renamed";
        }
        return switch (change.kind()) {
            case ADDED -> oldest && answer.history().cut() == null ? "added" : "added lines";
            case CHANGED -> "changed";
            case REMOVED -> "removed " + Text.count(change.removed().size(), "line");
        };
    }

    private boolean isTheRemoval(CodeHistory.Change change) {
        CodeHistory.Removal removal = answer.history().removal();
        return removal != null && removal.commit().equals(change.commit());
    }

    private void dim(String line) {
        console.print(console.styled(Style.DIM, line));
    }
}
