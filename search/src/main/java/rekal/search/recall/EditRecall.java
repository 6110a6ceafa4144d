package rekal.search.recall;

import static java.util.Objects.requireNonNull;

import rekal.capture.git.Revisions;
import rekal.capture.session.Hashes;
import rekal.search.check.Finding;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;

/** Words a finding for the agent whose edit it is about. */
public final class EditRecall {
    private EditRecall() {}

    public static Reminder of(Finding finding) {
        Reason reason = finding.reason();
        Reason.Note note = reason.note();
        // In quotation marks, so that even a rule reads as something that was once noted.
        String words =
                note == null ? reason.text() : Reason.Note.labelOf(note.reworded()) + ": “" + reason.text() + "”";
        Explanation.Place place = reason.place();
        String source = place == null ? requireNonNull(reason.commit()) : place.sessionId();
        int turn = place == null ? Reminder.NO_TURN : place.turn();
        return new Reminder(
                Hashes.text(note == null ? source + " " + turn : note.id()),
                openingOf(finding) + ":\n" + words,
                source,
                turn);
    }

    private static String openingOf(Finding finding) {
        String file = finding.path().substring(finding.path().lastIndexOf('/') + 1);
        String commit = finding.commit();
        return switch (finding.kind()) {
            case UNDOES -> "why the lines that this edit replaces in " + file + " were written";
            case BRINGS_BACK ->
                commit == null
                        ? "that what this edit adds to " + file + " was turned down"
                        : "why " + Revisions.shorten(commit) + " removed what this edit adds to " + file;
            case OPEN -> "a loose end of the code that this edit touches in " + file;
        };
    }
}
