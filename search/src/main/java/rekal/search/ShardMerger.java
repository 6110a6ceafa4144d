package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.Footprint;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;

/** Merges the rankings of a search's shards, and turns the top sessions into hits. */
final class ShardMerger {
    /** The raw score, in standard deviations, that is normalized to about 0.5. */
    private static final double HALF_SCORE = 4;

    /** One shard's ranking, with what is needed to quote from it. */
    record Part(Search.Shard shard, Scope scope, Ranking ranking, ExcerptChooser excerpts) {}

    /** A ranked session of the part with that number. */
    record Found(int part, Ranking.Ranked ranked) {}

    private final List<Part> parts;
    private final List<Found> top;

    ShardMerger(List<Part> parts, int limit) throws IOException {
        this.parts = parts;
        List<Found> all = new ArrayList<>();
        for (int part = 0; part < parts.size(); part++) {
            for (Ranking.Ranked ranked : parts.get(part).ranking().sessions()) {
                all.add(new Found(part, ranked));
            }
        }
        top = parts.size() == 1 ? all : merged(all, limit);
    }

    private List<Found> merged(List<Found> all, int limit) throws IOException {
        all.sort(Comparator.<Found>comparingDouble(found -> -found.ranked().score())
                .thenComparingLong(found ->
                        -snapshotOf(found).families().ended(found.ranked().session())));
        List<Found> kept = new ArrayList<>();
        // Two clones may have one session.
        Set<String> listed = new HashSet<>();
        for (int at = 0; at < all.size() && kept.size() < limit; at++) {
            StoredSession session =
                    snapshotOf(all.get(at)).session(all.get(at).ranked().session());
            if (listed.add(session.source() + session.nativeId())) {
                kept.add(all.get(at));
            }
        }
        return kept;
    }

    private IndexSnapshot snapshotOf(Found found) {
        return parts.get(found.part()).shard().snapshot();
    }

    Optional<Found> best() {
        return top.stream().findFirst();
    }

    int total() {
        return parts.stream().mapToInt(part -> part.ranking().total()).sum();
    }

    List<SearchResult.Hit> hits() throws IOException {
        SearchResult.Hit[] hits = new SearchResult.Hit[top.size()];
        for (int part = 0; part < parts.size(); part++) {
            fill(part, hits);
        }
        return List.of(hits);
    }

    /** Puts one part's hits at their ranks. */
    private void fill(int number, SearchResult.Hit[] hits) throws IOException {
        Part part = parts.get(number);
        int[] ranks = IntStream.range(0, hits.length)
                .filter(rank -> top.get(rank).part() == number)
                .toArray();
        List<List<Integer>> groups = Arrays.stream(ranks)
                .mapToObj(rank -> part.scope().membersOf(top.get(rank).ranked().session()))
                .toList();
        Subtask<List<Footprint>> counting = new Subtask<>(() -> {
            part.excerpts()
                    .prepare(Arrays.stream(ranks)
                            .mapToObj(rank -> top.get(rank).ranked())
                            .toList());
            return part.shard().provenance().footprints(part.shard().snapshot(), groups);
        });
        // Choosing the quotes is most of a search, and no result's depend on another's.
        List<Subtask<List<SearchResult.Excerpt>>> quoting = Arrays.stream(ranks)
                .mapToObj(rank -> new Subtask<>(
                                () -> part.excerpts().of(top.get(rank).ranked().passages(), rank))
                        .fork())
                .toList();
        counting.run();
        List<List<SearchResult.Excerpt>> excerpts = Subtask.joinAll(quoting);
        List<Footprint> footprints = counting.join();
        for (int at = 0; at < ranks.length; at++) {
            Ranking.Ranked ranked = top.get(ranks[at]).ranked();
            hits[ranks[at]] = new SearchResult.Hit(
                    part.shard().snapshot().family(groups.get(at)),
                    footprints.get(at),
                    part.excerpts().isListing() ? 0 : normalized(ranked.score()),
                    part.excerpts().notesOf(ranked.notes()),
                    excerpts.get(at),
                    ranked.signals(),
                    part.shard().repository());
        }
    }

    /** Maps any score into (0, 1) by softplus, which keeps the order. */
    private static double normalized(double score) {
        double positive = Math.log1p(Math.exp(Math.min(score, 700)));
        return Math.max(1, Math.round(10_000 * positive / (positive + HALF_SCORE))) / 10_000.0;
    }
}
