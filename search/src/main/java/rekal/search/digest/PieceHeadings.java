package rekal.search.digest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rekal.capture.session.Titles;
import rekal.search.quote.Shortener;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Names the pieces of work of a digest. A piece of work is a branch, or one session on the main branch. */
final class PieceHeadings {
    /** With more pieces of work than this, a statement makes sense only beside the others of its own piece. */
    private static final int MOST_TOGETHER = 3;

    private static final int LONGEST = 70;

    private PieceHeadings() {}

    /** By the id of each session. Empty if there are so few pieces that they need no headings. */
    static Map<String, String> of(List<TurnRange> ranges, Splitter splitter) {
        Map<String, List<TurnRange>> pieces = ranges.stream().collect(Collectors.groupingBy(TurnRange::piece));
        Map<String, String> headings = new HashMap<>();
        if (pieces.size() > MOST_TOGETHER) {
            for (List<TurnRange> piece : pieces.values()) {
                String heading = nameOf(piece.getFirst()) + subjectOf(piece, splitter);
                piece.forEach(range -> headings.put(range.session().id(), heading));
            }
        }
        return headings;
    }

    private static String nameOf(TurnRange first) {
        return first.topicBranch()
                .map(branch -> "Branch " + Titles.cut(branch, LONGEST))
                .orElse("Session " + first.session().shortId());
    }

    /** That of its first commit which is not about upkeep. */
    private static String subjectOf(List<TurnRange> piece, Splitter splitter) {
        return piece.stream()
                .flatMap(range -> range.subjects().stream())
                .filter(subject -> !splitter.unsplit(TurnRef.NONE, subject).is(Label.CHORE))
                .findFirst()
                .map(subject -> ": " + Shortener.of(subject, LONGEST))
                .orElse("");
    }
}
