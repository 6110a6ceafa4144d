package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Set;
import org.apiguardian.api.API;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.passage.Voice;

/** Weighs how much a text tells, for one purpose. The purposes look for the same cues, and differ in their weights. */
@API(status = INTERNAL)
public final class Scorer {
    /** What a text gains for each cue that it has. */
    private record Weights(double reason, double decision, double plan, double summary) {}

    private static final Weights CODE = new Weights(1, 0, 1, 0);

    /** A compaction summary matches everything, and retells what a turn said at first hand. */
    private static final Weights QUERY = new Weights(0, 0, 0, -2);

    private static final Weights QUERY_FOR_A_REASON = new Weights(1, 0, 0, -2);
    private static final Weights DIGEST = new Weights(0.6, 1.5, 0, 0);

    /** With no words to go by, a reason may be one for anything. */
    private static final Weights UNKNOWN_CODE = new Weights(0, 0, 1, 0);

    private final Set<String> terms;
    private final Weights weights;

    private Scorer(Set<String> terms, Weights weights) {
        this.terms = terms;
        this.weights = weights;
    }

    /** For the reason of a line or a commit, given the terms of its code. */
    public static Scorer forCode(Set<String> terms) {
        return new Scorer(terms, terms.isEmpty() ? UNKNOWN_CODE : CODE);
    }

    /** For what to add to a passage's score, which has the query's words already. */
    public static Scorer forQuery(String query) {
        return new Scorer(Set.of(), Wording.asksWhy(query) ? QUERY_FOR_A_REASON : QUERY);
    }

    public static Scorer forDigest() {
        return new Scorer(Set.of(), DIGEST);
    }

    /** By its words alone. */
    public double weigh(String text) {
        double worth = Math.sqrt((double) sharedTerms(text));
        worth += weights.reason() != 0 && Wording.givesReason(text) ? weights.reason() : 0;
        worth += weights.decision() != 0 && Wording.decides(text) ? weights.decision() : 0;
        return worth;
    }

    /** By its words, and by who said them. */
    public double weigh(String text, Voice voice) {
        return weigh(text)
                + (voice == Voice.PLAN ? weights.plan() : 0)
                + (voice == Voice.SUMMARY ? weights.summary() : 0);
    }

    private long sharedTerms(String text) {
        return terms.isEmpty()
                ? 0
                : CodeAnalyzer.INSTANCE.words(text).stream()
                        .map(CodeAnalyzer.Word::term)
                        .filter(terms::contains)
                        .distinct()
                        .count();
    }
}
