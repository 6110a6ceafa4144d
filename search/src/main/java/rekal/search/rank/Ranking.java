package rekal.search.rank;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.Families;
import rekal.index.lucene.Segment;
import rekal.index.passage.PieceRole;
import rekal.search.query.DateHint;
import rekal.search.query.ParsedQuery;

/**
 * Sessions in order, each with its best passages.
 *
 * @param total how many sessions matched
 */
public record Ranking(int total, List<Ranked> sessions) {
    /** A passage, by its document. */
    public record Scored(int document, float score) {
        /** Whether it alone has an identifier or a phrase of the query, which outweighs any score. */
        public boolean isExact() {
            return score == Float.MAX_VALUE;
        }
    }

    /**
     * A session, by its number.
     *
     * @param passages those to quote from. A note among them stands for the statements that it cites
     * @param notes its best notes that match, the best first
     */
    public record Ranked(
            int session, double score, List<Scored> passages, List<Scored> notes, Map<Signal, Double> signals) {}

    /** What there is to rank by. */
    public record Inputs(
            Scope scope,
            ParsedQuery query,
            @Nullable KeywordScores keywords,
            @Nullable MeaningScores meanings,
            @Nullable DateHint date) {}

    /** One for each scope. Their scores compare as if the scopes were one. */
    public static List<Ranking> of(List<Inputs> inputs, int limit) throws IOException {
        List<Scope> scopes = inputs.stream().map(Inputs::scope).toList();
        return of(inputs, ExactMatches.of(scopes, inputs.getFirst().query()), limit);
    }

    /** The same, for a caller that has found the {@link ExactMatches} while the words were scored. */
    public static List<Ranking> of(List<Inputs> inputs, List<Map<Integer, List<Integer>>> exact, int limit)
            throws IOException {
        List<Ranking> rankings = new ArrayList<>();
        for (Fusion fusion : Fusion.of(inputs, exact, limit)) {
            rankings.add(of(inputs.get(rankings.size()).scope(), fusion, limit));
        }
        return rankings;
    }

    private static Ranking of(Scope scope, Fusion fusion, int limit) throws IOException {
        double[] scores = IntStream.range(0, scope.groupCount())
                .mapToDouble(fusion::score)
                .toArray();
        List<Integer> top = top(scope, fusion.found(), scores, limit);
        // A session that is found by its title alone has no best passage.
        BestPassages openings =
                top.stream().anyMatch(group -> fusion.passages(group).isEmpty()) ? openings(scope) : null;
        List<Ranked> ranked = new ArrayList<>();
        for (int group : top) {
            List<Scored> passages = fusion.passages(group);
            ranked.add(new Ranked(
                    group,
                    scores[group],
                    openings != null && passages.isEmpty() ? openings.of(group).subList(0, 1) : passages,
                    fusion.notes(group),
                    fusion.explain(group)));
        }
        return new Ranking(fusion.found().cardinality(), ranked);
    }

    /** The newest sessions of the scope, each with its opening passage. */
    public static Ranking newest(Scope scope, int limit) {
        FixedBitSet found = new FixedBitSet(scope.groupCount());
        scope.groups().forEach(found::set);
        BestPassages openings = openings(scope);
        return new Ranking(
                found.cardinality(),
                top(scope, found, new double[scope.groupCount()], limit).stream()
                        .map(group -> new Ranked(group, 0, openings.of(group).subList(0, 1), List.of(), Map.of()))
                        .toList());
    }

    private static List<Integer> top(Scope scope, FixedBitSet found, double[] scores, int limit) {
        Families families = scope.snapshot().families();
        Comparator<Integer> order = Comparator.<Integer>comparingDouble(group -> scores[group])
                .thenComparingLong(families::ended)
                .thenComparingInt(group -> group);
        PriorityQueue<Integer> top = new PriorityQueue<>(order);
        for (int group = 0; group < scores.length; group++) {
            if (found.get(group) && (top.size() < limit || scores[group] >= scores[top.element()])) {
                top.add(group);
                if (top.size() > limit) {
                    top.remove();
                }
            }
        }
        return top.stream().sorted(order.reversed()).toList();
    }

    /** The earliest passages, where a session's own words go before its subagents' and before commands and notes. */
    private static BestPassages openings(Scope scope) {
        BestPassages openings = new BestPassages(scope.groupCount());
        scope.forEach((segment, doc, global) -> {
            int group = scope.group(segment.session(doc));
            int ofTurns = PieceRole.areTurns(segment.roles(doc)) ? 2 : 0;
            int ofItsOwn = group == segment.session(doc) ? 1 : 0;
            openings.offer(group, global, ofTurns + ofItsOwn, segment.first(doc), Segment.NO_KEY);
        });
        return openings;
    }
}
