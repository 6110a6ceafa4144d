package rekal.search.digest;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.search.Filters;

/**
 * What to digest. A turn counts if it passes all that is given.
 *
 * @param target a session, a commit or a range
 * @param about a topic, in the words of a search
 * @param budget in tokens; null for one that fits the length of the turns
 */
public record DigestRequest(
        @Nullable String target,
        @Nullable String about,
        Filters filters,
        @Nullable Integer budget,
        Set<Option> options) {
    /** Other than the usual page. */
    public enum Option {
        /** List the times that a person pushed back or stated a rule. */
        CORRECTIONS,
        /** For a pull request. Of a commit or a range it has only what a push would share. */
        MARKDOWN
    }

    /** The usual page of a session, a commit or a range. */
    public static DigestRequest of(String target, @Nullable Integer budget) {
        return new DigestRequest(target, null, Filters.NONE, budget, Set.of());
    }

    /** Whether all its statements are about one thing, whichever piece of work they are from. */
    public boolean isOfOneMatter() {
        return about != null || filters.file() != null || filters.branch() != null || has(Option.CORRECTIONS);
    }

    public boolean has(Option option) {
        return options.contains(option);
    }
}
