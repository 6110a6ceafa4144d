package rekal.search.recall;

import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.search.quote.Quote;
import rekal.search.standing.Standing;

/**
 * Something to tell an agent, and where to read on.
 *
 * @param about the same for all reminders of one thing, which is told once in a session
 * @param text what follows "rekal recalls"
 * @param quote the one in the text whose standing is still to be checked
 * @param note the same, if the text is a note's
 */
public record Reminder(
        long about, String text, String sessionId, int turn, Optional<Quote> quote, Optional<StoredNote> note) {
    public Reminder(long about, String text, String sessionId, int turn, Optional<Quote> quote) {
        this(about, text, sessionId, turn, quote, Optional.empty());
    }

    public Reminder(long about, String text, String sessionId, int turn) {
        this(about, text, sessionId, turn, Optional.empty());
    }

    /** With a warning after its first line, if the code that it tells of is gone. */
    public Reminder marked(Standing standing) {
        if (!standing.isDead()) {
            return this;
        }
        int end = text.indexOf('\n');
        String warning = " That code is not here: " + standing.warning().orElseThrow() + ".";
        return new Reminder(about, text.substring(0, end) + warning + text.substring(end), sessionId, turn);
    }
}
