package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import rekal.capture.ledger.StoredSession;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Piece;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.reason.Scorer;
import rekal.search.reason.Snippet;

/** Chooses the few turns to quote from a session's best passages. Worth is in the units of a passage's score. */
record Excerpts(Scope scope, Snapshot snapshot, Map<String, Float> weights, String query) {
    private static final int SHOWN = 3;
    private static final int SNIPPET_LENGTH = 300;

    private static final double SECOND_PIECE_COST = 1;

    /** Between pieces of one passage, being this long is worth that share of the query's words. */
    private static final double FULL_LENGTH = 400;

    private static final double LENGTH_WORTH = 0.2;

    private record Quotable(Piece piece, Snippet snippet) {
        SearchResult.Excerpt in(StoredSession session) {
            return new SearchResult.Excerpt(
                    session.id(),
                    piece.turn(),
                    piece.voice().label(),
                    piece.time(),
                    snippet.text(),
                    SearchResult.Highlight.in(snippet));
        }
    }

    private record Candidate(Quotable quote, int passage, double worth) {}

    List<SearchResult.Excerpt> of(List<Ranking.Scored> passages) throws IOException {
        double whole = weights.values().stream().mapToDouble(Float::doubleValue).sum();
        Scorer scorer = Scorer.forQuery(query);
        List<Candidate> candidates = new ArrayList<>();
        for (Ranking.Scored passage : passages) {
            List<Quotable> quotes = quotes(passage.document(), whole);
            for (int place = 0; place < Math.min(query.isBlank() ? 1 : 2, quotes.size()); place++) {
                Piece piece = quotes.get(place).piece();
                candidates.add(new Candidate(
                        quotes.get(place),
                        passage.document(),
                        passage.score() - place * SECOND_PIECE_COST + scorer.weigh(piece.text(), piece.voice())));
            }
        }
        // A snippet with every word of the query goes first, whatever its passage scored.
        candidates.sort(Comparator.<Candidate, Boolean>comparing(
                        candidate -> candidate.quote().snippet().weight() < whole * 0.999)
                .thenComparingDouble(candidate -> -candidate.worth()));
        Map<Integer, StoredSession> speakers = new HashMap<>();
        Map<String, SearchResult.Excerpt> excerpts = new LinkedHashMap<>();
        for (int at = 0; at < candidates.size() && excerpts.size() < SHOWN; at++) {
            Snapshot.Leaf leaf = snapshot.leafOf(candidates.get(at).passage());
            int speaker = leaf.segment().session(candidates.get(at).passage() - leaf.base());
            if (!speakers.containsKey(speaker)) {
                speakers.put(speaker, snapshot.session(speaker));
            }
            SearchResult.Excerpt excerpt = candidates.get(at).quote().in(speakers.get(speaker));
            excerpts.putIfAbsent(excerpt.sessionId() + excerpt.role() + excerpt.turn(), excerpt);
        }
        return List.copyOf(excerpts.values());
    }

    /** Of each piece of a passage, the most telling first; in a listing, in their order. */
    private List<Quotable> quotes(int passage, double whole) throws IOException {
        List<Piece> all = snapshot.pieces(passage);
        List<Piece> accepted = all.stream().filter(scope::accepts).toList();
        ToDoubleFunction<Quotable> merit = quote -> query.isBlank()
                ? 0
                : quote.snippet().weight() / Math.max(whole, Float.MIN_NORMAL)
                        + LENGTH_WORTH * Math.min(1, quote.piece().text().length() / FULL_LENGTH);
        return (accepted.isEmpty() ? all : accepted)
                .stream()
                        .map(piece -> new Quotable(piece, Snippet.of(piece.text(), weights, SNIPPET_LENGTH)))
                        .sorted(Comparator.comparingDouble(merit).reversed())
                        .toList();
    }
}
