package rekal.engine.why;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code rekal why} was asked about. */
sealed interface WhyTarget {
    /** Oldest first. {@code named} is the commit, if one was named: a merge stands for the commits that it brought in too. */
    record Commits(@Nullable String named, List<String> commits) implements WhyTarget {}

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

        String place() {
            String lines = last > first ? first + "-" + last : String.valueOf(first);
            return isWholeFile() ? path : path + ":" + lines;
        }
    }
}
