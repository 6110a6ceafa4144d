package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A question about some code.
 *
 * @param target {@code FILE:LINE}, {@code FILE:FIRST-LAST}, {@code FILE}, a commit, a range, or the name of a function, a type or a constant
 * @param at a commit at which to look the file or the name up; null for the work tree
 * @param limit at most so many sessions are named
 */
@API(status = STABLE)
public record WhyRequest(String target, @Nullable String at, int limit) {
    public static WhyRequest of(String target) {
        return new WhyRequest(target, null, 5);
    }
}
