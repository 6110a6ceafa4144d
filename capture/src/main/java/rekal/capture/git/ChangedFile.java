package rekal.capture.git;

import com.github.difflib.DiffUtils;
import java.util.List;

/**
 * A text file before and after a change. A new file has no lines before, and a deleted one none after.
 *
 * @param oldPath differs from {@code path} after a rename
 */
public record ChangedFile(String oldPath, String path, List<String> before, List<String> after, List<Hunk> hunks) {
    /** The time to align two texts grows with the square of their differing parts. Longer ones count as one hunk. */
    private static final int MOST_ALIGNED_LINES = 4000;

    /** Some lines that replace others. Places count from 0, and the ends are excluded. */
    public record Hunk(int oldStart, int oldEnd, int start, int end) {}

    /** Compares two texts without git. */
    public static ChangedFile between(String path, String oldText, String newText) {
        List<String> before = oldText.lines().toList();
        List<String> after = newText.lines().toList();
        int shorter = Math.min(before.size(), after.size());
        int head = 0;
        while (head < shorter && before.get(head).equals(after.get(head))) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter
                && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
            tail++;
        }
        Hunk differing = new Hunk(head, before.size() - tail, head, after.size() - tail);
        return new ChangedFile(path, path, before, after, aligned(before, after, differing));
    }

    private static List<Hunk> aligned(List<String> before, List<String> after, Hunk differing) {
        List<String> removed = before.subList(differing.oldStart(), differing.oldEnd());
        List<String> added = after.subList(differing.start(), differing.end());
        if (removed.size() + added.size() > MOST_ALIGNED_LINES) {
            return List.of(differing);
        }
        int shift = differing.start();
        return DiffUtils.diff(removed, added).getDeltas().stream()
                .map(delta -> new Hunk(
                        shift + delta.getSource().getPosition(),
                        shift
                                + delta.getSource().getPosition()
                                + delta.getSource().size(),
                        shift + delta.getTarget().getPosition(),
                        shift
                                + delta.getTarget().getPosition()
                                + delta.getTarget().size()))
                .toList();
    }

    public List<String> removedBy(Hunk hunk) {
        return before.subList(hunk.oldStart(), hunk.oldEnd());
    }

    public List<String> addedBy(Hunk hunk) {
        return after.subList(hunk.start(), hunk.end());
    }
}
