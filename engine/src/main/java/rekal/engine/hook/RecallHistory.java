package rekal.engine.hook;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import rekal.search.recall.Reminder;

/**
 * What agents' hooks have done lately.
 *
 * @param fired by agent, when its hooks last reached rekal; one whose hooks never did has no entry
 * @param said newest first
 */
public record RecallHistory(Map<String, Instant> fired, List<Said> said) {
    /** Why a hook spoke. */
    public enum Trigger {
        FAILURE,
        EDIT,
        COMPACTION,
        BRANCH;

        /** As JSON has it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One message, by the turn or the commit that it drew on, as in a {@link Reminder}. Its words are not kept. */
    public record Said(Instant time, String agent, Trigger trigger, String source, int turn) {
        public boolean isOfACommit() {
            return turn == Reminder.NO_TURN;
        }
    }
}
