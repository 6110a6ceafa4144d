package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.Footprint;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Piece;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;

/** Turns ranked sessions into what a caller is shown. */
record Hits(Snapshot snapshot, Scope scope, Provenance provenance, Map<String, Float> weights, boolean listing) {
    /** A raw score of so many deviations is shown as 0.5. */
    private static final double HALF_SCORE = 4;

    private static final int SNIPPET_LENGTH = 300;

    List<SearchResult.Hit> of(Ranking ranking) throws IOException {
        List<List<Integer>> groups = ranking.sessions().stream()
                .map(ranked -> scope.membersOf(ranked.session()))
                .toList();
        List<Footprint> footprints = provenance.footprints(snapshot, groups);
        List<SearchResult.Hit> hits = new ArrayList<>();
        for (int at = 0; at < groups.size(); at++) {
            Ranking.Ranked ranked = ranking.sessions().get(at);
            hits.add(new SearchResult.Hit(
                    snapshot.family(groups.get(at)),
                    footprints.get(at),
                    listing ? 0 : shown(ranked.score()),
                    excerpts(ranked.passages()),
                    ranked.signals()));
        }
        return hits;
    }

    private List<SearchResult.Excerpt> excerpts(List<Integer> passages) throws IOException {
        Map<Integer, Snippet> snippets = new LinkedHashMap<>();
        for (int passage : passages) {
            snippets.put(passage, snippet(passage));
        }
        double whole = weights.values().stream().mapToDouble(Float::doubleValue).sum();
        Map<Integer, StoredSession> speakers = new HashMap<>();
        Map<String, SearchResult.Excerpt> excerpts = new LinkedHashMap<>();
        // A snippet with every word of the query goes first, whatever its passage scored.
        for (Map.Entry<Integer, Snippet> entry : snippets.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().weight() < whole * 0.999))
                .toList()) {
            Snapshot.Leaf leaf = snapshot.leafOf(entry.getKey());
            int speaker = leaf.segment().session(entry.getKey() - leaf.base());
            if (!speakers.containsKey(speaker)) {
                speakers.put(speaker, snapshot.session(speaker));
            }
            SearchResult.Excerpt excerpt = entry.getValue().in(speakers.get(speaker));
            excerpts.putIfAbsent(excerpt.sessionId() + excerpt.role() + excerpt.turn(), excerpt);
        }
        return List.copyOf(excerpts.values());
    }

    /** Maps any score into (0, 1), in order. */
    private static double shown(double score) {
        double positive = Math.log1p(Math.exp(Math.min(score, 700)));
        return Math.max(1, Math.round(10_000 * positive / (positive + HALF_SCORE))) / 10_000.0;
    }

    /** Of a passage's pieces: the one with most of the query, else the first of a listing, else the longest. */
    private Snippet snippet(int passage) throws IOException {
        List<Piece> all = snapshot.pieces(passage);
        List<Piece> accepted = all.stream().filter(scope::accepts).toList();
        return (accepted.isEmpty() ? all : accepted)
                .stream()
                        .map(piece -> Snippet.of(piece, weights, SNIPPET_LENGTH))
                        .max(Comparator.comparingDouble(Snippet::weight)
                                .thenComparingInt(snippet -> snippet.weight() > 0 || listing
                                        ? 0
                                        : snippet.text().length()))
                        .orElseThrow();
    }
}
