package rekal.agents.hooks;

import java.time.Duration;
import rekal.capture.json.Json;

/** How one agent tells its hooks what happened, and how it wants them to answer. */
public interface HookDialect {
    /** No agent's hooks have less time, unless its dialect says so. */
    Duration USUAL_TIME_LIMIT = Duration.ofSeconds(10);

    /** {@code folder} is the hook's own, for an event that names none. */
    HookEvent read(Json event, String folder);

    /** What to print so that the model gets a text. */
    String answer(Json event, String text);

    /** Whether this agent sent an event through the hooks of the agent {@code owner}, whose files it reads too. */
    default boolean sentThrough(String owner, Json event) {
        return false;
    }

    /** How long the agent waits for a hook. */
    default Duration timeLimit() {
        return USUAL_TIME_LIMIT;
    }
}
