package rekal.engine.trace;

import java.util.List;
import rekal.capture.git.CommitDiff;
import rekal.search.why.CodeHistory;

/**
 * What one commit did to a region.
 *
 * @param path what the file was called then
 */
public record RegionChange(CommitDiff commit, String path, List<String> removed, List<String> added) {
    static RegionChange between(Region before, Region after, CommitDiff commit) {
        return new RegionChange(commit, after.path(), before.notIn(after.lines()), after.notIn(before.lines()));
    }

    /** Lines that only changed places count as changed. */
    public CodeHistory.Kind kind() {
        if (removed.isEmpty() == added.isEmpty()) {
            return CodeHistory.Kind.CHANGED;
        }
        return added.isEmpty() ? CodeHistory.Kind.REMOVED : CodeHistory.Kind.ADDED;
    }
}
