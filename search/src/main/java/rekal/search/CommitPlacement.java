package rekal.search;

import java.util.List;
import rekal.search.SearchResult.Relevance;

/** Decides how each commit stands to the first session: before it, after it, or not worth reading. */
record CommitPlacement(Confidence confidence, Confidence.Support session) {
    /** Coverages that differ by less than this are as good as each other. */
    private static final double CLEAR_LEAD = 0.2;

    /** A commit with less than this share of the best one's score adds nothing to it. */
    private static final double NEAR_THE_BEST = 0.8;

    boolean answers(CommitRanker.Match commit) {
        return confidence.answers(commit.coverage(), commit.shard().messages().size());
    }

    /** Takes the commits best first. */
    List<SearchResult.CommitHit> place(List<CommitRanker.Match> commits) {
        return commits.stream()
                .map(commit -> commit.hit(
                        commit.score() < NEAR_THE_BEST * commits.getFirst().score()
                                ? Relevance.NEAR
                                : relevanceOf(commit)))
                .toList();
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
