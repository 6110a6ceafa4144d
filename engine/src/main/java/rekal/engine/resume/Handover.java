package rekal.engine.resume;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * How to go on with a session. One of the two is null.
 *
 * @param command the agent's own, for a shell
 * @param brief a text that any agent can start from
 */
@API(status = INTERNAL)
public record Handover(
        String sessionId,
        @Nullable String command,
        @Nullable String brief) {}
