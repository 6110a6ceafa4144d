package rekal.cli.command;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.notes.NoteStatus;

/** What {@code status} says of notes. */
record NoteStatusText(NoteStatus status, Console console) {
    List<String> rows() {
        if (status.equals(NoteStatus.UNKNOWN)) {
            return List.of();
        }
        List<String> rows = new ArrayList<>();
        Instant since = status.since();
        rows.add(Text.grouped(status.kept()) + " kept"
                + (status.dropped() > 0 ? ", " + Text.grouped(status.dropped()) + " dropped by the checks" : "")
                + (since == null
                        ? "; off until 'rekal init --notes'"
                        : "; written for work since " + console.dateTime(since)));
        if (status.auto() || status.spentToday() > 0) {
            rows.add(Text.grouped(status.spentToday()) + " of today's " + Text.count(status.budget(), "token")
                    + " spent, in all repositories");
        }
        if (status.auto()) {
            rows.add(due());
        }
        status.withheld().forEach((agent, reason) -> rows.add("nothing is sent for " + agent + ": " + reason));
        return rows;
    }

    private String due() {
        if (status.dueCalls() == 0) {
            return "the worker has found no call due";
        }
        List<String> parts = new ArrayList<>();
        parts.add(Text.count(status.dueCalls(), "call") + " due, of about " + Text.count(status.dueTokens(), "token"));
        if (status.failedCalls() > 0) {
            parts.add(status.failedCalls() + " failed");
        }
        if (status.givenUp() > 0) {
            parts.add(status.givenUp() + " given up");
        }
        if (status.spentToday() + status.dueTokens() > status.budget()) {
            parts.add("more than rekal.notesBudget leaves for today");
        }
        Instant next = status.nextTry();
        if (next != null) {
            parts.add("next try after " + console.dateTime(next));
        }
        return String.join("; ", parts);
    }
}
