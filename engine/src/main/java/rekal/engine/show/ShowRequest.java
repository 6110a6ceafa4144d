package rekal.engine.show;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;

/**
 * A part of a session.
 *
 * @param session any unique prefix of its id or native id
 * @param turn the turn to centre on, with {@code context} turns on each side; null to page by {@code offset}
 * @param role keeps only this role's turns, which {@code offset}, {@code limit} and {@code context} then count
 * @param tools whether to include the tool calls among those turns
 * @param asOf leaves out what came later
 */
@API(status = STABLE)
public record ShowRequest(
        String session,
        @Nullable Integer turn,
        int context,
        int offset,
        int limit,
        @Nullable Role role,
        boolean tools,
        @Nullable Instant asOf) {
    public ShowRequest {
        if (context < 0 || offset < 0 || limit < 1) {
            throw new IllegalArgumentException("context and offset must not be negative, and limit must be at least 1");
        }
    }

    public static ShowRequest whole(String session) {
        return new ShowRequest(session, null, 0, 0, Integer.MAX_VALUE, null, false, null);
    }
}
