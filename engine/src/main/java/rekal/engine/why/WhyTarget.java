package rekal.engine.why;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitDiff;
import rekal.engine.trace.Region;
import rekal.search.why.Declarations;

/** What {@code rekal why} was asked about. */
sealed interface WhyTarget {
    /** Oldest first. {@code named} is the commit, if one was named: a merge stands for the commits that it brought in too. */
    record Commits(@Nullable String named, List<String> commits) implements WhyTarget {}

    /** A name or a file that a commit removed, with its lines as they were before. {@code renamedTo} is its new name or path. */
    record Removed(Lines lines, CommitDiff commit, @Nullable String renamedTo) implements WhyTarget {}

    /**
     * Lines of a file, counted from 1, both ends included.
     *
     * @param at the commit that the file is from; null for the work tree
     * @param symbol the name that they declare, if that was asked for
     */
    record Lines(
            @Nullable String at,
            String path,
            List<String> file,
            int first,
            int last,
            @Nullable String symbol) implements WhyTarget {
        boolean isWholeFile() {
            return first == 1 && last == file.size() && symbol == null;
        }

        Region region() {
            boolean declares = symbol != null
                    || (Declarations.blockIn(file.get(first - 1)).isPresent()
                            && Declarations.endOf(file, first - 1) == last - 1);
            Region.Extent extent = declares ? Region.Extent.DECLARATION : Region.Extent.LINES;
            return new Region(path, first, file.subList(first - 1, last), isWholeFile() ? Region.Extent.FILE : extent);
        }

        String place() {
            String lines = last > first ? first + "-" + last : String.valueOf(first);
            return isWholeFile() ? path : path + ":" + lines;
        }
    }
}
