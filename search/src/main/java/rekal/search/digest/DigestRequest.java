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
        /** List the open ends that still stand. */
        OPEN,
        /** For a pull request. Of a commit or a range it has only what a push would share. */
        MARKDOWN,
        /** The budget is only a limit, and is not filled up with lighter notes. */
        MAIN_NOTES
    }

    /** The usual page of a session, a commit or a range. */
    public static DigestRequest of(String target, @Nullable Integer budget) {
        return new DigestRequest(target, null, Filters.NONE, budget, Set.of());
    }

    /** Whether all its statements are about one thing, whichever piece of work they are from. */
    public boolean isOfOneMatter() {
        return about != null || filters.file() != null || filters.branch() != null || isAList();
    }

    /** Whether it asks for all statements of one sort, and not for the main ones of each. */
    public boolean isAList() {
        return has(Option.CORRECTIONS) || has(Option.OPEN);
    }

    /** Whether the user set a budget that is to be filled up with what is usually left out. */
    boolean wantsMore() {
        return budget != null && !has(Option.MAIN_NOTES);
    }

    public boolean has(Option option) {
        return options.contains(option);
    }
}
