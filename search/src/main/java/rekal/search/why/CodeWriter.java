package rekal.search.why;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A family that wrote the code.
 *
 * @param anchors its edits of the code, the main one first
 * @param commit the one that it wrote the code for
 * @param earlier whether it wrote a line that this one grew from
 */
public record CodeWriter(
        int family, List<Anchor> anchors, @Nullable String commit, boolean earlier) {
    /** An edit, by the number of the session or subagent that made it and the turn that it followed. */
    public record Anchor(int member, int turn, long time) {}
}
