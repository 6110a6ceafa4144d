package rekal.capture.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;

/**
 * A turn as the ledger has it.
 *
 * @param abandoned whether the user rewound the conversation to before it
 */
public record StoredTurn(
        int index, Role role, String content, @Nullable Instant time, boolean abandoned) {}
