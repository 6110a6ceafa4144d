package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.List;
import java.util.Map;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The reasons for some code, and the sessions behind it.
 *
 * @param target what was asked about, as {@code FILE:LINE} if it was named in another way
 * @param code the lines in question, or the first of them; null for commits
 * @param reasons best first. Of several lines, that is the weightiest note that stands, or else the reason for their latest change
 * @param detours by the id of a session, how its work came here if it did not write the code in this place and form
 * @param origin null unless the code is a touch-up or a move of an earlier line
 * @param history empty for commits
 */
@API(status = STABLE)
public record WhyAnswer(
        String target,
        @Nullable String code,
        List<Reason> reasons,
        Explanation explanation,
        Map<String, Detour> detours,
        @Nullable Origin origin,
        CodeHistory history) {
    /** The commit that brought in the line which the code grew from. */
    public record Origin(String commit, String subject) {}

    /**
     * How a session's line became this one.
     *
     * @param path the file that it wrote the line to, if that is another
     * @param changed whether the line has been changed since
     */
    public record Detour(@Nullable String path, boolean changed) {}
}
