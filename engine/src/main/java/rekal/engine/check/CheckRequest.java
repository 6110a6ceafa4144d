package rekal.engine.check;

import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;

/**
 * What to check.
 *
 * @param target a range or a commit. Null for the work tree, or with {@code staged} for the index
 * @param limit the most findings to give, and the most decisions
 */
public record CheckRequest(@Nullable String target, boolean staged, int limit) {
    public CheckRequest {
        if (target != null && staged) {
            throw new RekalException("--staged and a range do not go together. Give one of them.");
        }
    }
}
