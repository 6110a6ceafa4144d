package rekal.search.rank;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;
import rekal.search.query.ParsedQuery;

/**
 * Adds the signals up to a score for each session: its best passage, a part of its second best, and its {@link
 * SessionSignals}. A note is scored as a passage is, but can only stand in for the best one. It repeats what was said, so adding it
 * would favour the sessions that have notes.
 *
 * <p>The <em>strong</em> passages, which are the best by BM25 or near in meaning, are scored first. The many weak ones
 * are scored only for the sessions that they could still bring to the top. So only the top scores are exact.
 */
final class Fusion {
    private static final float KEYWORD_WEIGHT = 0.5f;
    private static final float PAIR_LIMIT = 3;
    private static final float SECOND_PASSAGE_WEIGHT = 0.3f;
    private static final float PAIR_WEIGHT = 0.25f;

    /** A note is as short as a question, so it scores higher than a passage that says the same. */
    private static final float NOTE_WEIGHT = 0.75f;

    private final Scope scope;
    private final float[] words;
    private final MeanAndDeviation wordDistribution;
    private final @Nullable MeaningScores meanings;
    private final SessionSignals sessions;

    private final Map<Integer, List<Integer>> exact;
    private final FixedBitSet strong;
    private final float strongFrom;
    private final BestPassages best;
    private final BestPassages notes;
    private final FixedBitSet found;
    private Map<Integer, Float> pairs = Map.of();
    private double exactBoost;

    private Fusion(Ranking.Inputs inputs, ScoreNorms norms, Map<Integer, List<Integer>> exact) {
        this.exact = exact;
        scope = inputs.scope();
        KeywordScores keywords = inputs.keywords();
        meanings = inputs.meanings();
        words = keywords == null ? new float[scope.passages().length()] : keywords.passages();
        wordDistribution = keywords == null ? MeanAndDeviation.NONE : norms.words();
        sessions = new SessionSignals(scope, keywords, inputs.date(), norms);
        best = new BestPassages(scope.groupCount());
        notes = new BestPassages(scope.groupCount());
        found = new FixedBitSet(scope.groupCount());
        strongFrom = norms.strongFrom();
        strong = new FixedBitSet(words.length);
        if (keywords != null) {
            keywords.strong().from(strongFrom).forEach(strong::set);
        }
    }

    /** One for each scope, all on one scale. The scores of each one's first {@code limit} sessions are exact. */
    static List<Fusion> of(List<Ranking.Inputs> inputs, List<Map<Integer, List<Integer>>> exact, int limit)
            throws IOException {
        ParsedQuery query = inputs.getFirst().query();
        List<Scope> scopes = inputs.stream().map(Ranking.Inputs::scope).toList();
        ScoreNorms norms = ScoreNorms.of(inputs);
        List<Fusion> fusions = new ArrayList<>();
        List<List<Map<Integer, Integer>>> pairs = new ArrayList<>();
        for (int at = 0; at < inputs.size(); at++) {
            fusions.add(new Fusion(inputs.get(at), norms, exact.get(at)));
            pairs.add(PairScores.count(scopes.get(at), query.pairs(), fusions.getLast().strong));
        }
        int passages = scopes.stream()
                .mapToInt(scope -> scope.passages().cardinality())
                .sum();
        for (int at = 0; at < inputs.size(); at++) {
            fusions.get(at).pairs = PairScores.score(pairs.get(at), pairs, passages);
            fusions.get(at).offerAll(inputs.get(at), limit);
        }
        double exactBoost = exactBoost(fusions);
        fusions.forEach(fusion -> fusion.exactBoost = exactBoost);
        return fusions;
    }

    private void offerAll(Ranking.Inputs inputs, int limit) throws IOException {
        findSessions(inputs);
        offerStrong();
        offerRest(weakPassages(inputs), contenders(KEYWORD_WEIGHT * wordDistribution.standardize(strongFrom), limit));
    }

    /** A session matches by a quoted phrase, by any word, by an exact name, or by being near in meaning. */
    private void findSessions(Ranking.Inputs inputs) {
        if (!inputs.query().phrases().isEmpty()) {
            scope.forEach((segment, doc, _) -> found.set(scope.group(segment.session(doc))));
        }
        KeywordScores keywords = inputs.keywords();
        for (int group = 0; keywords != null && group < scope.groupCount(); group++) {
            if (keywords.matches(group)) {
                found.set(group);
            }
        }
        exact.keySet().forEach(found::set);
        if (meanings != null) {
            meanings.nearest().forEach(global -> found.set(scope.groupOf(global)));
        }
    }

    private void offerStrong() throws IOException {
        exact.values().forEach(passages -> passages.forEach(strong::set));
        if (meanings != null) {
            meanings.shortlist().forEach(strong::set);
        }
        strong.forEach(0, strong.length(), 0, global -> offer(global, meaning(global) + pairShare(global)));
    }

    /** The passages that match but are not strong. With a quoted phrase, every passage of the scope matches. */
    private FixedBitSet weakPassages(Ranking.Inputs inputs) {
        FixedBitSet weak = new FixedBitSet(words.length);
        KeywordScores keywords = inputs.keywords();
        if (!inputs.query().phrases().isEmpty()) {
            weak.or(scope.passages());
        } else if (keywords != null) {
            weak.or(keywords.matched());
        }
        weak.andNot(strong);
        return weak;
    }

    /** The least boost that puts every session with an exact match one point ahead of all others. */
    private static double exactBoost(List<Fusion> fusions) {
        OptionalDouble worst = fusions.stream()
                .flatMapToDouble(fusion -> fusion.exact.keySet().stream().mapToDouble(fusion::baseScore))
                .min();
        if (worst.isEmpty()) {
            return 0;
        }
        return fusions.stream()
                .flatMapToDouble(fusion -> IntStream.range(0, fusion.scope.groupCount())
                        .filter(group -> fusion.found.get(group) && !fusion.exact.containsKey(group))
                        .mapToDouble(group -> fusion.baseScore(group) + 1 - worst.getAsDouble()))
                .reduce(0, Math::max);
    }

    private float meaning(int global) throws IOException {
        return meanings == null || !strong.get(global) ? 0 : meanings.score(global);
    }

    private float wordShare(int global) {
        return KEYWORD_WEIGHT * wordDistribution.standardize(words[global]);
    }

    /** The share is capped: if all passages have nearly the same BM25 score, a tiny deviation would make it huge. */
    private float pairShare(int global) {
        float share = PAIR_WEIGHT
                * (wordDistribution.standardize(pairs.getOrDefault(global, 0f)) - wordDistribution.standardize(0));
        return Math.min(share, Math.max(PAIR_LIMIT, wordShare(global)));
    }

    private void offer(int global, float otherShares) {
        IndexSnapshot.Leaf leaf = scope.snapshot().leafOf(global);
        int doc = global - leaf.base();
        BestPassages rivals = leaf.segment().isNote(doc) ? notes : best;
        rivals.offer(
                scope.group(leaf.segment().session(doc)),
                global,
                otherShares + wordShare(global),
                leaf.segment().first(doc),
                leaf.segment().key(doc));
    }

    /** The sessions that could be among the first, if their other passages all scored {@code most}. */
    private FixedBitSet contenders(float most, int limit) {
        double[] reached = IntStream.range(0, scope.groupCount())
                .filter(group -> found.get(group) && best.hasAny(group))
                .mapToDouble(this::baseScore)
                .sorted()
                .toArray();
        double needed = reached.length < limit ? Double.NEGATIVE_INFINITY : reached[reached.length - limit];
        FixedBitSet contenders = new FixedBitSet(scope.groupCount());
        for (int group = 0; group < scope.groupCount(); group++) {
            if (exact.containsKey(group)
                    || score(group, Math.max(most, firstScore(group)), Math.max(most, best.score(group, 1)))
                            >= needed) {
                contenders.set(group);
            }
        }

        return contenders;
    }

    private void offerRest(FixedBitSet passages, FixedBitSet contenders) {
        boolean[] contending = new boolean[scope.groupCount()];
        for (int session = 0; session < contending.length; session++) {
            contending[session] = scope.group(session) != Scope.EXCLUDED && contenders.get(scope.group(session));
        }
        for (IndexSnapshot.Leaf leaf : scope.snapshot().leaves()) {
            Segment segment = leaf.segment();
            for (int doc = nextOf(contending, segment, 0);
                    doc < segment.size();
                    doc = nextOf(contending, segment, doc + 1)) {
                if (passages.get(leaf.base() + doc)) {
                    offer(leaf.base() + doc, 0);
                }
            }
        }
    }

    /**
     * The next document of one of the sessions. It is a method of its own because a loop without calls compiles to
     * faster code.
     */
    private static int nextOf(boolean[] sessions, Segment segment, int from) {
        int doc = from;
        while (doc < segment.size() && !sessions[segment.session(doc)]) {
            doc++;
        }
        return doc;
    }

    double score(int group) {
        return baseScore(group) + (exact.containsKey(group) ? exactBoost : 0);
    }

    private double baseScore(int group) {
        return score(group, firstScore(group), best.score(group, 1));
    }

    private float firstScore(int group) {
        float said = best.score(group, 0);
        return notes.hasAny(group) ? Math.max(said, NOTE_WEIGHT * notes.score(group, 0)) : said;
    }

    private double score(int group, float first, float second) {
        return first + SECOND_PASSAGE_WEIGHT * Math.max(0, second) + sessions.sum(group);
    }

    /** The shares that a session's score is the sum of. */
    Map<Signal, Double> explain(int group) throws IOException {
        Map<Signal, Double> shares = new EnumMap<>(Signal.class);
        List<Integer> passages =
                best.of(group).stream().map(Ranking.Scored::document).toList();
        for (int place = 0; place < Math.min(passages.size(), best.score(group, 1) > 0 ? 2 : 1); place++) {
            double weight = place == 0 ? 1 : SECOND_PASSAGE_WEIGHT;
            shares.merge(Signal.WORDS, weight * wordShare(passages.get(place)), Double::sum);
            shares.merge(Signal.PAIRS, weight * pairShare(passages.get(place)), Double::sum);
            shares.merge(Signal.MEANING, weight * meaning(passages.get(place)), Double::sum);
        }
        shares.put(Signal.NOTE, (double) firstScore(group) - best.score(group, 0));
        sessions.explain(group, shares);
        shares.put(Signal.EXACT, score(group) - baseScore(group));
        shares.values().removeIf(share -> share == 0);
        return shares;
    }

    /** A session's best passages, after a note that beats them. If it has an exact match, the best passage with that is put first. */
    List<Ranking.Scored> passages(int group) {
        List<Integer> holding = exact.getOrDefault(group, List.of());
        Stream<Integer> first = Stream.concat(
                        best.of(group).stream().map(Ranking.Scored::document).filter(holding::contains),
                        holding.stream())
                .limit(1);
        Stream<Ranking.Scored> note = notes.of(group).stream()
                .limit(1)
                .filter(_ -> !best.hasAny(group) || firstScore(group) > best.score(group, 0))
                .map(leading -> new Ranking.Scored(leading.document(), firstScore(group)));
        return Stream.of(
                        first.map(global -> new Ranking.Scored(global, Float.MAX_VALUE)), note, best.of(group).stream())
                .flatMap(Function.identity())
                .toList();
    }

    List<Ranking.Scored> notes(int group) {
        return notes.of(group);
    }

    /** The sessions that match. */
    FixedBitSet found() {
        return found;
    }
}
