package rekal.engine.hook;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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

    /** One message, by the turn that it drew on. Its words are not kept. */
    public record Said(Instant time, String agent, Trigger trigger, String sessionId, int turn) {}
}
