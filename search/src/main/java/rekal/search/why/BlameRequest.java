package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A question about who wrote the lines of a file.
 *
 * @param at the commit to take the file from; null for the work tree
 * @param contents the file's text where it is not the one that is saved, as in an editor
 * @param first with {@code last}, the lines, counted from 1; {@code last} may lie beyond the end
 */
@API(status = STABLE)
public record BlameRequest(
        String path, @Nullable String at, @Nullable String contents, int first, int last) {
    public static BlameRequest of(String path) {
        return new BlameRequest(path, null, null, 1, Integer.MAX_VALUE);
    }
}
