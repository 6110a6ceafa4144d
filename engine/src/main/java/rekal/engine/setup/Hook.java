package rekal.engine.setup;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Locale;
import org.apiguardian.api.API;

/**
 * What rekal needs to hear of, named after git's hook for it. rekal leaves those four hooks to other tools, and hears of it all
 * through {@code reference-transaction}.
 */
@API(status = STABLE)
public enum Hook {
    POST_COMMIT,
    POST_MERGE,
    /** Only notes new worktrees, so nobody is asked to add it by hand. */
    POST_CHECKOUT,
    /** Matters only with {@code rekal.share}. */
    PRE_PUSH;

    public String fileName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isNeeded() {
        return this == POST_COMMIT || this == POST_MERGE;
    }
}
