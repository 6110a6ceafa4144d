package rekal.search.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;

/** Gives possible reasons their standing. It knows which lines are asked about, which the lookup does not. For one request. */
final class ReasonJudge {
    private static final Standing STANDS = Standing.of(Standing.State.STANDS);

    private final StandingLookup lookup;
    private final CodeTerms terms;
    private final boolean current;
    private final boolean ofOneLine;
    private final List<Candidate<Credit>> written;
    private final Map<Quote, Standing> known = new HashMap<>();

    /** {@code written} are the quotes of the sessions that wrote the code. */
    ReasonJudge(StandingLookup lookup, CodeTerms terms, WhyEvidence evidence, List<Candidate<Credit>> written) {
        this.lookup = lookup;
        this.terms = terms;
        this.written = written;
        current = evidence.current();
        ofOneLine = evidence.context().code().lines().count() == 1;
    }

    /** Ranks the dead quotes lower, unless the past is asked about. */
    List<Candidate<Credit>> reranked(List<Candidate<Credit>> candidates) throws IOException {
        lookup.prepare(candidates.stream()
                .map(each -> each.quote().turn().source())
                .distinct()
                .toList());
        List<Candidate<Credit>> reranked = new ArrayList<>();
        for (Candidate<Credit> each : candidates) {
            reranked.add(Ranker.WHY.rerank(each, FeatureVector.NONE.with(Feature.DEAD, current && of(each).isDead())));
        }
        return reranked;
    }

    Standing of(Candidate<Credit> candidate) throws IOException {
        Standing standing = known.get(candidate.quote());
        if (standing == null) {
            Credit credit = candidate.detail();
            standing = credit.kind() == Reason.Kind.COMMIT ? ofMessage(credit) : ofTalk(candidate.quote(), credit);
            known.put(candidate.quote(), standing);
        }
        return standing;
    }

    private boolean isInHead(Credit credit) {
        return current && credit.commit() != null && !credit.earlier();
    }

    private Standing ofMessage(Credit message) throws IOException {
        if (isInHead(message)) {
            return STANDS;
        }
        Optional<Candidate<Credit>> best = written.stream()
                .filter(each -> Objects.equals(each.detail().commit(), message.commit()))
                .min(Candidate.bestFirst());
        return best.isPresent() ? of(best.get()) : Standing.UNKNOWN;
    }

    /** The lookup weighs all that an exchange wrote, so it may call dead what was said of the one line that is left. */
    private Standing ofTalk(Quote quote, Credit credit) throws IOException {
        if (!isInHead(credit) || !credit.ofTheEdit()) {
            return lookup.of(quote);
        }
        // Among several lines, a quote may name one that is left and still tell of one that is gone.
        if (ofOneLine && terms.areNamedBy(quote)) {
            return STANDS;
        }
        Standing standing = lookup.of(quote);
        return standing.state() == Standing.State.UNKNOWN ? STANDS : standing;
    }
}
