package rekal.engine.setup;

import java.util.Locale;

/** The git hooks that rekal uses. */
public enum Hook {
    POST_COMMIT,
    POST_MERGE,
    /** Only notes new worktrees, so it is not worth asking anyone to add by hand. */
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
