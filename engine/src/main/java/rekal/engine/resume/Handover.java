package rekal.engine.resume;

import org.jspecify.annotations.Nullable;

/**
 * How to go on with a session. One of the two is null.
 *
 * @param command the agent's own, for a shell
 * @param brief a text that any agent can start from
 */
public record Handover(
        String sessionId,
        @Nullable String command,
        @Nullable String brief) {}
