package rekal.capture.ledger;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;

/**
 * A turn as the ledger has it.
 *
 * @param abandoned whether the user rewound the conversation to before it
 */
@API(status = STABLE)
public record StoredTurn(
        int index, Role role, String content, @Nullable Instant time, boolean abandoned) {}
