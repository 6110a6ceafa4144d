package rekal.search.digest;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/** Tells by their subjects which open ends other work has dealt with. An open end's standing knows only its own session's lines. */
public record LaterCommits(List<Commit> commits) {
    /** With fewer terms in common, a subject only names the same code. */
    private static final int FEWEST_SHARED = 3;

    /** {@code families} are the numbers of the sessions that made it. */
    public record Commit(String subject, Instant authored, Set<Integer> families) {}

    /**
     * Of some open ends, each given with its session's number, those that no later commit names. Their own session's commits do not count: those are about the same
     * matter anyway.
     */
    List<Candidate<Said>> leavingOpen(Map<Candidate<Said>, Integer> families, Splitter splitter) {
        Set<Candidate<Said>> ends = families.keySet();
        List<Quote> subjects = commits.stream()
                .map(commit -> Quote.ofText(splitter, TurnRef.NONE, commit.subject()))
                .toList();
        CosineSimilarity similarity = new CosineSimilarity(
                Stream.concat(subjects.stream(), ends.stream().map(Candidate::quote))
                        .toList());
        List<Candidate<Said>> open = new ArrayList<>(ends);
        for (Candidate<Said> end : ends) {
            similarity.sharingATerm(end.quote(), (other, cosine) -> {
                if (other < commits.size()
                        && cosine >= Ranker.DIGEST.threshold(Threshold.NAMES_AN_OPEN_END)
                        && TextTerms.shared(
                                        end.quote().terms(), subjects.get(other).terms())
                                >= FEWEST_SHARED
                        && commits.get(other).authored().isAfter(end.detail().time())
                        && !commits.get(other).families().contains(families.get(end))) {
                    open.remove(end);
                }
            });
        }
        return open;
    }
}
