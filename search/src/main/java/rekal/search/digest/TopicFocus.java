package rekal.search.digest;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.SearchResult;
import rekal.search.query.SpellingCorrection;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.statement.TextTerms;

/**
 * Narrows a session to the turns that are about a topic, and there to the quotes that have some of its words.
 *
 * @param matched the turns that a search for the topic quoted, which may be about it in other words
 */
public record TopicFocus(WeightedTerms topic, Set<Integer> matched) {
    /** A topic is told from at most so many sessions. */
    public static final int MOST_SESSIONS = 12;

    /**
     * By the number of each session that a search for the topic found.
     *
     * @param onlyTheBest leaves out the sessions that match much worse than the first
     */
    public static Map<Integer, TopicFocus> of(SearchResult result, IndexSnapshot snapshot, boolean onlyTheBest) {
        String words = result.query();
        for (SpellingCorrection correction : result.corrections()) {
            words = correction.applied() ? words.replace(correction.typed(), correction.meant()) : words;
        }
        WeightedTerms topic = WeightedTerms.of(TextTerms.of(words), new Idf(snapshot));
        Map<Integer, TopicFocus> bySession = new LinkedHashMap<>();
        for (SearchResult.Hit hit : result.hits()) {
            double least = Ranker.DIGEST.threshold(Threshold.BEST_SESSIONS)
                    * result.hits().getFirst().score();
            if (!onlyTheBest || hit.score() >= least) {
                boolean trusted = !result.weak() && bySession.size() < MOST_SESSIONS;
                bySession.put(hit.session().number(), new TopicFocus(topic, trusted ? quotedTurns(hit) : Set.of()));
            }
        }
        return bySession;
    }

    private static Set<Integer> quotedTurns(SearchResult.Hit hit) {
        return hit.passages().stream()
                .filter(passage -> passage.sessionId().equals(hit.session().id()))
                .map(SearchResult.Excerpt::turn)
                .collect(Collectors.toSet());
    }

    public TurnRange narrow(TurnRange range) {
        Set<Integer> about = new HashSet<>(matched);
        Set<Integer> byMeaning = new HashSet<>();
        for (StoredTurn turn : range.turns()) {
            if (shareIn(TextTerms.of(turn.content())) >= Ranker.DIGEST.threshold(Threshold.ABOUT_THE_TOPIC)) {
                about.add(turn.index());
            }
            // A short turn is about one thing, so all of it is about what the search found in it.
            if (matched.contains(turn.index()) && turn.content().length() < TurnRange.TYPED_LENGTH) {
                byMeaning.add(turn.index());
            }
        }
        return range.keeping(turn -> about.contains(turn.index())
                        || (turn.role() == Role.HUMAN
                                && (about.contains(turn.index() - 1) || about.contains(turn.index() + 1))))
                .keepingNotes(note -> {
                    // As with a quote, fewer of the words are enough if it is from a turn about the topic.
                    boolean citesIt = note.sources().stream().anyMatch(source -> about.contains(source.turn()));
                    Threshold least = citesIt ? Threshold.ON_THE_TOPIC : Threshold.ABOUT_THE_TOPIC;
                    return shareIn(TextTerms.of(note.text())) >= Ranker.DIGEST.threshold(least);
                })
                .focusedOn(quote -> {
                    double share = shareIn(quote.terms());
                    boolean onIt = share >= Ranker.DIGEST.threshold(Threshold.ON_THE_TOPIC)
                            || byMeaning.contains(quote.turn().index());
                    return onIt ? Optional.of(FeatureVector.NONE.with(Feature.QUERY, share)) : Optional.empty();
                });
    }

    private double shareIn(Set<String> terms) {
        return topic.total() == 0 ? 0 : topic.shared(terms) / topic.total();
    }
}
