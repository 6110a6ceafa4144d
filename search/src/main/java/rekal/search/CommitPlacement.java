package rekal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.index.link.Footprint;
import rekal.search.SearchResult.CommitHit;
import rekal.search.SearchResult.Hit;
import rekal.search.SearchResult.Relevance;

/**
 * Decides how each commit stands to the sessions: before them, after them, or not worth reading.
 *
 * @param session what speaks for the first one
 * @param matches the best first
 */
record CommitPlacement(Confidence confidence, Confidence.Support session, List<CommitRanker.Match> matches) {
    /** Coverages that differ by less than this are as good as each other. */
    private static final double CLEAR_LEAD = 0.2;

    /** A commit with less than this share of the best one's score adds nothing to it. */
    private static final double NEAR_THE_BEST = 0.8;

    /** With less coverage, a commit that replaced a session's code was about something else, such as a clean-up. */
    private static final double ON_THE_SUBJECT = 0.2;

    /** Whether the first session or any commit answers. */
    boolean hasAnAnswer() {
        return confidence.answers(session) || matches.stream().anyMatch(this::answers);
    }

    private boolean answers(CommitRanker.Match commit) {
        return confidence.answers(commit.coverage(), commit.shard().messages().size());
    }

    /** {@code overturning} is the commit that replaced what the first session says. It goes first, with the best score. */
    List<CommitHit> place(Optional<CommitRanker.Match> overturning, List<Hit> hits) {
        double best = matches.isEmpty() ? 0 : matches.getFirst().score();
        Set<String> outdated = outdated(hits);
        List<CommitHit> placed = new ArrayList<>();
        for (CommitRanker.Match match : matches) {
            boolean adds = match.score() >= NEAR_THE_BEST * best
                    && !outdated.contains(match.message().sha());
            placed.add(match.hit(adds ? relevanceOf(match) : Relevance.NEAR, match.score()));
        }
        overturning.filter(match -> match.coverage() >= ON_THE_SUBJECT).ifPresent(match -> {
            placed.removeIf(other -> other.commit().equals(match.message().sha()));
            placed.addFirst(match.hit(Relevance.LEADS, Math.max(best, match.score())));
        });
        return placed;
    }

    /** The commits that overturned quotes led to. Their messages would tell the dead design again, and without a warning. */
    private static Set<String> outdated(List<Hit> hits) {
        return hits.stream()
                .filter(hit -> Reversal.of(hit).isPresent())
                .flatMap(hit -> hit.footprint().commitAfter(hit.time()).stream())
                .map(Footprint.Made::sha)
                .collect(Collectors.toSet());
    }

    private Relevance relevanceOf(CommitRanker.Match commit) {
        double lead = commit.coverage() - session.coverage();
        if (!answers(commit)) {
            return lead >= CLEAR_LEAD && confidence.mayAnswer(commit.coverage()) ? Relevance.ANSWERS : Relevance.NEAR;
        }
        if (lead >= CLEAR_LEAD || !confidence.answers(session)) {
            return Relevance.LEADS;
        }
        return lead > -CLEAR_LEAD ? Relevance.ANSWERS : Relevance.NEAR;
    }
}
