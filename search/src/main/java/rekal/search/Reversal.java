package rekal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.search.SearchResult.Hit;
import rekal.search.rank.Signal;
import rekal.search.standing.Standing;

/**
 * The commit that overturned what a session says. A question is often in the words of the old design, so that ranks first.
 *
 * @param overturned the session
 */
record Reversal(Hit overturned, String commit) {
    /** The session that made the commit goes first only if it is among so many. Further down, it is about something else. */
    static final int REACH = 3;

    /** Empty unless the first note or quote whose standing is known is dead, and a commit replaced any of them. */
    static Optional<Reversal> of(Hit hit) {
        return isDead(hit)
                ? standingsOf(hit)
                        .map(Standing::commit)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .map(commit -> new Reversal(hit, commit))
                : Optional.empty();
    }

    /** In the order in which they are read. */
    private static Stream<Standing> standingsOf(Hit hit) {
        return Stream.concat(
                hit.notes().stream().limit(1).map(SearchResult.NoteHit::standing),
                hit.passages().stream().map(SearchResult.Excerpt::standing));
    }

    private static boolean isDead(Hit hit) {
        return standingsOf(hit)
                .filter(standing -> standing.state() != Standing.State.UNKNOWN)
                .limit(1)
                .anyMatch(Standing::isDead);
    }

    /**
     * Puts the session that made the commit before the overturned one, which is the first, and gives it that one's score. A
     * session that alone has the query's identifier or phrase stays first.
     */
    List<Hit> lift(List<Hit> hits) {
        List<Hit> lifted = new ArrayList<>(hits);
        if (!overturned.signals().containsKey(Signal.EXACT)) {
            hits.stream()
                    .limit(REACH)
                    .filter(hit -> hit.footprint().commits().stream()
                            .anyMatch(made -> made.sha().equals(commit)))
                    .filter(hit -> !isDead(hit))
                    .findFirst()
                    .ifPresent(maker -> {
                        lifted.remove(maker);
                        lifted.addFirst(maker.scored(overturned.score()));
                    });
        }
        return lifted;
    }
}
