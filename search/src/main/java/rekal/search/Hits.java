package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import rekal.index.link.Footprint;
import rekal.index.lucene.Snapshot;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;

/** Turns ranked sessions into what a caller is shown. */
record Hits(Snapshot snapshot, Scope scope, Provenance provenance, Excerpts excerpts) {
    /** A raw score of so many deviations is shown as 0.5. */
    private static final double HALF_SCORE = 4;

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
                    excerpts.isListing() ? 0 : shown(ranked.score()),
                    excerpts.of(ranked.passages(), at),
                    ranked.signals(),
                    null));
        }
        return hits;
    }

    /** Maps any score into (0, 1), in order. */
    private static double shown(double score) {
        double positive = Math.log1p(Math.exp(Math.min(score, 700)));
        return Math.max(1, Math.round(10_000 * positive / (positive + HALF_SCORE))) / 10_000.0;
    }
}
