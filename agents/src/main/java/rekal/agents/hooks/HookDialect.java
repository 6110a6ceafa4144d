package rekal.agents.hooks;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import rekal.capture.json.Json;

/** How one agent tells its hooks what happened, and how it wants them to answer. */
@API(status = INTERNAL)
public interface HookDialect {
    /** {@code folder} is the hook's own, for an event that names none. */
    HookEvent read(Json event, String folder);

    /** What to print so that the model gets a text. */
    String answer(Json event, String text);
}
