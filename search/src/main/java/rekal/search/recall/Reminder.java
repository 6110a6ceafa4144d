package rekal.search.recall;

import java.util.Optional;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.Ulid;
import rekal.search.quote.Quote;
import rekal.search.standing.Standing;

/**
 * Something to tell an agent, and where to read on.
 *
 * @param about the same for all reminders of one thing, which is told once in a session
 * @param text what follows "rekal recalls"
 * @param source a session's id or, with {@link #NO_TURN}, the hash of the commit whose message is quoted
 * @param quote the one in the text whose standing is still to be checked
 */
public record Reminder(long about, String text, String source, int turn, Optional<Quote> quote) {
    public static final int NO_TURN = -1;

    public Reminder(long about, String text, String source, int turn) {
        this(about, text, source, turn, Optional.empty());
    }

    /** The command that reads on. */
    public static String commandFor(String source, int turn) {
        return turn == NO_TURN
                ? "git show " + Revisions.shorten(source)
                : "rekal show " + Ulid.shorten(source) + " --turn " + turn;
    }

    /** With a warning after its first line, if the code that it tells of is gone. */
    public Reminder marked(Standing standing) {
        if (!standing.isDead()) {
            return this;
        }
        int end = text.indexOf('\n');
        String warning = " That code is not here: " + standing.warning().orElseThrow() + ".";
        return new Reminder(about, text.substring(0, end) + warning + text.substring(end), source, turn);
    }
}
