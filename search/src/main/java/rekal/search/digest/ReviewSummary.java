package rekal.search.digest;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a reviewer must know of the talk behind some commits. {@link ReviewBlock} lays it out.
 *
 * @param asked what a person asked for, chose or ruled, or the plan that they approved
 * @param decided what the agent chose with no person behind it
 * @param rejected by either of them
 * @param notes what the user should be told beside it. They are not for the reviewer
 */
public record ReviewSummary(List<Point> asked, List<Point> decided, List<Point> rejected, List<String> notes) {
    public static final ReviewSummary NONE = new ReviewSummary(List.of(), List.of(), List.of(), List.of());

    public ReviewSummary noting(List<String> more) {
        return new ReviewSummary(
                asked,
                decided,
                rejected,
                Stream.concat(notes.stream(), more.stream()).toList());
    }
}
