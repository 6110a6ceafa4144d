package rekal.search.digest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Titles;

/**
 * Tells which piece of work a point belongs to. That is its commit's. Talk that led to none of the outline's commits is a piece
 * of its own, which the sessions of one branch share.
 */
final class PieceHeadings {
    /** With more pieces of work than this, a statement makes sense only beside the others of its own piece. */
    private static final int MOST_TOGETHER = 3;

    private static final int LONGEST_BRANCH = 70;

    private final Outline outline;
    private final Map<String, String> ofSessions = new HashMap<>();
    private final boolean needed;

    PieceHeadings(List<TurnRange> ranges, Outline outline) {
        this.outline = outline;
        Map<String, PieceOfWork> pieces = new HashMap<>();
        outline.listed().forEach(piece -> pieces.put(piece.heading(), piece));
        Set<String> withoutCommits = new HashSet<>();
        for (TurnRange range : ranges) {
            String own = range.onlyTopicBranch()
                    .map(branch -> "Sessions on " + Titles.cut(branch, LONGEST_BRANCH))
                    .orElse("Session " + range.session().shortId());
            ofSessions.put(range.session().id(), own);
            List<PieceOfWork> made = range.leads().values().stream()
                    .map(TurnRange.Leads::likeliest)
                    .distinct()
                    .flatMap(commit -> outline.pieceOf(commit).stream())
                    .toList();
            made.forEach(piece -> pieces.put(piece.heading(), piece));
            if (made.isEmpty()) {
                withoutCommits.add(own);
            }
        }
        int count = pieces.size() + withoutCommits.size();
        needed = count > MOST_TOGETHER
                || (count > 1 && pieces.values().stream().anyMatch(piece -> piece.kind() != PieceOfWork.Kind.COMMIT));
    }

    /** Whether there are so many pieces that each needs a heading. */
    boolean areNeeded() {
        return needed;
    }

    Optional<PieceOfWork> pieceOf(Point point) {
        return outline.pieceOf(point.commit());
    }

    String of(Point point) {
        StoredNote note = point.note();
        return pieceOf(point)
                .map(PieceOfWork::heading)
                .orElseGet(() -> ofSessions.getOrDefault(
                        note == null ? point.sources().getFirst().sessionId() : note.sessionId(), ""));
    }
}
