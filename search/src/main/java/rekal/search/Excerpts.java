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
import rekal.index.passage.Voice;
import rekal.search.prose.Speech;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;

/** Chooses the few turns to quote from a session's best passages. Worth is in the units of a passage's score. */
record Excerpts(Scope scope, Snapshot snapshot, Map<String, Float> weights, String query) {
    private static final int SHOWN = 3;
    private static final int SNIPPET_LENGTH = 300;

    /** A compaction summary matches everything, and retells what a turn said at first hand. */
    private static final double SUMMARY_COST = 2;

    private static final double REASON_GAIN = 1;
    private static final double SECOND_PIECE_COST = 1;

    /** Between pieces of one passage, being this long is worth that share of the query's words. */
    private static final double FULL_LENGTH = 400;

    private static final double LENGTH_WORTH = 0.2;

    private record Candidate(Snippet snippet, int passage, double worth) {}

    List<SearchResult.Excerpt> of(List<Ranking.Scored> passages) throws IOException {
        double whole = weights.values().stream().mapToDouble(Float::doubleValue).sum();
        boolean asksWhy = Speech.asksWhy(query);
        List<Candidate> candidates = new ArrayList<>();
        for (Ranking.Scored passage : passages) {
            List<Snippet> snippets = snippets(passage.document(), whole);
            for (int place = 0; place < Math.min(query.isBlank() ? 1 : 2, snippets.size()); place++) {
                Snippet snippet = snippets.get(place);
                candidates.add(new Candidate(
                        snippet,
                        passage.document(),
                        passage.score() - place * SECOND_PIECE_COST + bonus(snippet.piece(), asksWhy)));
            }
        }
        // A snippet with every word of the query goes first, whatever its passage scored.
        candidates.sort(Comparator.<Candidate, Boolean>comparing(
                        candidate -> candidate.snippet().weight() < whole * 0.999)
                .thenComparingDouble(candidate -> -candidate.worth()));
        Map<Integer, StoredSession> speakers = new HashMap<>();
        Map<String, SearchResult.Excerpt> excerpts = new LinkedHashMap<>();
        for (int at = 0; at < candidates.size() && excerpts.size() < SHOWN; at++) {
            Snapshot.Leaf leaf = snapshot.leafOf(candidates.get(at).passage());
            int speaker = leaf.segment().session(candidates.get(at).passage() - leaf.base());
            if (!speakers.containsKey(speaker)) {
                speakers.put(speaker, snapshot.session(speaker));
            }
            SearchResult.Excerpt excerpt = candidates.get(at).snippet().in(speakers.get(speaker));
            excerpts.putIfAbsent(excerpt.sessionId() + excerpt.role() + excerpt.turn(), excerpt);
        }
        return List.copyOf(excerpts.values());
    }

    private static double bonus(Piece piece, boolean asksWhy) {
        return (asksWhy && Speech.givesReason(piece.text()) ? REASON_GAIN : 0)
                - (piece.voice() == Voice.SUMMARY ? SUMMARY_COST : 0);
    }

    /** Of each piece of a passage, the most telling first; in a listing, in their order. */
    private List<Snippet> snippets(int passage, double whole) throws IOException {
        List<Piece> all = snapshot.pieces(passage);
        List<Piece> accepted = all.stream().filter(scope::accepts).toList();
        ToDoubleFunction<Snippet> merit = snippet -> query.isBlank()
                ? 0
                : snippet.weight() / Math.max(whole, Float.MIN_NORMAL)
                        + LENGTH_WORTH * Math.min(1, snippet.piece().text().length() / FULL_LENGTH);
        return (accepted.isEmpty() ? all : accepted)
                .stream()
                        .map(piece -> Snippet.of(piece, weights, SNIPPET_LENGTH))
                        .sorted(Comparator.comparingDouble(merit).reversed())
                        .toList();
    }
}
