package rekal.agents.hooks;

import rekal.capture.json.Json;

/** How one agent tells its hooks what happened, and how it wants them to answer. */
public interface HookDialect {
    /** {@code folder} is the hook's own, for an event that names none. */
    HookEvent read(Json event, String folder);

    /** What to print so that the model gets a text. */
    String answer(Json event, String text);
}
