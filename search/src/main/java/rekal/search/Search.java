package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOUtils;
import rekal.capture.RekalException;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.Footprint;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Facet;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Passage;
import rekal.index.passage.Piece;
import rekal.index.passage.Voice;
import rekal.index.vector.VectorCache;
import rekal.search.query.ParsedQuery;
import rekal.search.query.PathPattern;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.MeaningScores;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;

/** Runs one request against one snapshot. */
public final class Search {
    /** The vectors to search, and the query's own. */
    public record Meaning(VectorCache vectors, float[] query) {}

    /** A raw score of so many deviations is shown as 0.5. */
    private static final double HALF_SCORE = 4;
    /** A result is weak when it holds less of the query's weight than this, and is near it in meaning by no more than chance. */
    private static final double STRONG_COVERAGE = 0.35;

    private static final int SNIPPET_LENGTH = 300;

    private final Snapshot snapshot;
    private final Provenance provenance;
    private final SearchRequest request;
    private final Scope scope;
    private Map<String, Float> weights = Map.of();

    private Search(Snapshot snapshot, Provenance provenance, SearchRequest request) throws IOException {
        this.provenance = provenance;
        this.snapshot = snapshot;
        this.request = request;
        Filters filters = request.filters();
        scope = new Scope(
                snapshot,
                selections(filters),
                filters.actor(),
                filters.role() == null ? List.of(Voice.values()) : List.of(Voice.of(filters.role())),
                filters.since() == null ? Long.MIN_VALUE : filters.since().toEpochMilli(),
                filters.until() == null ? Long.MAX_VALUE : filters.until().toEpochMilli());
    }

    /** Searches. {@code meaning} is asked last, so that a model can load meanwhile; without one, words alone rank. */
    public static SearchResult run(
            Snapshot snapshot, Provenance provenance, SearchRequest request, Supplier<Optional<Meaning>> meaning)
            throws IOException {
        Search search = new Search(snapshot, provenance, request);
        return request.query().isBlank() ? search.list() : search.rank(meaning);
    }

    /** For each filter on sessions, those that pass it. */
    private List<FixedBitSet> selections(Filters filters) throws IOException {
        List<FixedBitSet> selections = new ArrayList<>();
        if (filters.file() != null) {
            selections.add(provenance.changed(snapshot, new PathPattern(filters.file())));
        }
        if (filters.commit() != null) {
            selections.add(provenance.madeBy(snapshot, filters.commit()));
        }
        if (filters.state() != null) {
            selections.add(provenance.inState(snapshot, filters.state()));
        }
        if (filters.source() != null) {
            selections.add(snapshot.sessionsWith(Facet.SOURCE, filters.source()::equals));
        }
        if (filters.branch() != null) {
            selections.add(snapshot.sessionsWith(Facet.BRANCH, filters.branch()::equals));
        }
        if (filters.author() != null) {
            String author = filters.author().toLowerCase(Locale.ROOT);
            selections.add(
                    snapshot.sessionsWith(Facet.AUTHOR, email -> isAuthor(email.toLowerCase(Locale.ROOT), author)));
        }
        return selections;
    }

    /** A whole address must match whole, or ann@example.com would find joann@example.com. */
    private static boolean isAuthor(String email, String wanted) {
        return wanted.indexOf('@') > 0 ? email.startsWith(wanted) : email.contains(wanted);
    }

    private SearchResult list() throws IOException {
        Ranking ranking = Ranking.newest(scope, request.limit());
        return new SearchResult(request.query(), Mode.KEYWORD, ranking.total(), false, hits(ranking), List.of());
    }

    private SearchResult rank(Supplier<Optional<Meaning>> source) throws IOException {
        ParsedQuery query = ParsedQuery.parse(request.query());
        scope.require(query.phrases());
        FutureTask<KeywordScores> scoring = new FutureTask<>(() -> new KeywordScores(scope, query));
        if (request.mode() != Mode.KEYWORD && scope.isLarge()) {
            ForkJoinPool.commonPool().execute(scoring);
        } else {
            scoring.run();
        }
        Meaning meaning = request.mode() == Mode.KEYWORD ? null : source.get().orElse(null);
        Mode mode = meaning == null ? Mode.KEYWORD : request.mode();
        MeaningScores meanings = meaning == null ? null : new MeaningScores(scope, meaning.vectors(), meaning.query());
        KeywordScores keywords = resultOf(scoring);
        weights = keywords.weights();
        Ranking ranking = Ranking.of(
                scope,
                mode == Mode.SEMANTIC ? null : keywords,
                meanings,
                !query.phrases().isEmpty(),
                request.limit());
        boolean weak = !ranking.sessions().isEmpty()
                && query.phrases().isEmpty()
                && coverage(ranking.sessions().getFirst()) < STRONG_COVERAGE
                && (meanings == null || !meanings.standsOut());
        return new SearchResult(request.query(), mode, ranking.total(), weak, hits(ranking), List.of());
    }

    private static KeywordScores resultOf(FutureTask<KeywordScores> scoring) throws IOException {
        try {
            // Does nothing if another thread has begun.
            scoring.run();
            return scoring.get();
        } catch (ExecutionException failure) {
            throw IOUtils.rethrowAlways(failure.getCause());
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new RekalException("the search was interrupted.", interruption);
        }
    }

    /** The share of the query's weight that a session's title and best passages hold. */
    private double coverage(Ranking.Ranked ranked) throws IOException {
        Map<String, Float> missing = new HashMap<>(weights);
        StringBuilder text =
                new StringBuilder(snapshot.session(ranked.session()).title());
        for (int passage : ranked.passages()) {
            text.append('\n').append(Passage.text(snapshot.pieces(passage)));
        }
        CodeAnalyzer.INSTANCE.words(text.toString()).forEach(word -> missing.remove(word.term()));
        return weights.isEmpty() ? 0 : 1 - sum(missing) / sum(weights);
    }

    private static double sum(Map<String, Float> weights) {
        return weights.values().stream().mapToDouble(Float::doubleValue).sum();
    }

    private List<SearchResult.Hit> hits(Ranking ranking) throws IOException {
        List<SearchResult.Hit> hits = new ArrayList<>();
        List<List<Integer>> groups = ranking.sessions().stream()
                .map(ranked -> scope.membersOf(ranked.session()))
                .toList();
        List<Footprint> footprints = provenance.footprints(snapshot, groups);
        for (Ranking.Ranked ranked : ranking.sessions()) {
            List<Integer> group = groups.get(hits.size());
            Map<Integer, StoredSession> members = new HashMap<>();
            for (int subagent : group.subList(1, group.size())) {
                members.put(subagent, snapshot.session(subagent));
            }
            StoredSession session = snapshot.session(ranked.session()).including(List.copyOf(members.values()));
            Map<Integer, Snippet> snippets = new LinkedHashMap<>();
            for (int passage : ranked.passages()) {
                snippets.put(passage, snippet(passage));
            }
            Map<String, SearchResult.Excerpt> excerpts = new LinkedHashMap<>();
            // A snippet with every word of the query goes first, whatever its passage scored.
            for (Map.Entry<Integer, Snippet> entry : snippets.entrySet().stream()
                    .sorted(Comparator.comparing(entry -> entry.getValue().weight() < sum(weights) * 0.999))
                    .toList()) {
                Snapshot.Leaf leaf = snapshot.leafOf(entry.getKey());
                SearchResult.Excerpt excerpt = entry.getValue()
                        .in(members.getOrDefault(leaf.segment().session(entry.getKey() - leaf.base()), session));
                excerpts.putIfAbsent(excerpt.sessionId() + excerpt.role() + excerpt.turn(), excerpt);
            }
            hits.add(new SearchResult.Hit(
                    session,
                    footprints.get(hits.size()),
                    request.query().isBlank() ? 0 : shown(ranked.score()),
                    List.copyOf(excerpts.values())));
        }
        return hits;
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
                                .thenComparingInt(snippet ->
                                        snippet.weight() > 0 || request.query().isBlank()
                                                ? 0
                                                : snippet.text().length()))
                        .orElseThrow();
    }
}
