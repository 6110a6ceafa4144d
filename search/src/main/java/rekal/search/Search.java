package rekal.search;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.apache.lucene.util.IOUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.vector.Vectors;
import rekal.search.query.DateHint;
import rekal.search.query.Literal;
import rekal.search.query.ParsedQuery;
import rekal.search.query.SpellChecker;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.MeaningScores;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.statement.Splitter;

/** Runs one request against the snapshots of one or more repositories, and ranks their sessions as if they were in one. */
@API(status = INTERNAL)
public final class Search {
    /**
     * The vectors to search, and the query's own.
     *
     * @param space names the model or the topics that they come from
     * @param fitted whether they come from the ledger's own topics, and not from a model
     */
    public record Meaning(Vectors vectors, String space, float[] query, boolean fitted) {}

    /**
     * One repository's part in a search.
     *
     * @param meaning asked last, for the text as corrected, so that a model can load meanwhile; without one, words alone rank
     * @param repository what its hits are marked with; null in a search of one
     */
    public record Shard(
            IndexSnapshot snapshot,
            Splitter splitter,
            Provenance provenance,
            Filters filters,
            Function<String, Optional<Meaning>> meaning,
            @Nullable Path repository) {}

    /** Topics are made of the same words that BM25 has scored, so they add less than a model. */
    private static final float FITTED_WEIGHT = 0.25f;

    /** A result is weak when the first session's {@link KeywordScores#support} is below this, or below zero if a passage stands out by meaning. */
    private static final double ENOUGH_SUPPORT = 0.2;

    private final List<Shard> shards;
    private final SearchRequest request;
    private final List<Scope> scopes = new ArrayList<>();

    private Search(List<Shard> shards, SearchRequest request) throws IOException {
        this.shards = shards;
        this.request = request;
        for (Shard shard : shards) {
            scopes.add(new SessionFilter(shard.snapshot(), shard.provenance()).scopeOf(shard.filters()));
        }
    }

    /** The shards' filters stand in for the request's. */
    public static SearchResult run(List<Shard> shards, SearchRequest request, Optional<DateHint> date)
            throws IOException {
        Search search = new Search(shards, request);
        boolean onlyDate = date.isPresent() && date.get().rest().isEmpty();
        if (onlyDate) {
            search.scopes.forEach(scope -> scope.require(date.get()));
        }
        if (request.query().isBlank() || onlyDate) {
            return search.list();
        }
        String words = date.map(DateHint::rest).orElse(request.query());
        SearchResult result = search.rank(words, date);
        return result.total() > 0
                        || ParsedQuery.parse(words).phrases().isEmpty()
                        || !ParsedQuery.asksBesidePhrases(words)
                ? result
                : new Search(shards, request)
                        .rank(ParsedQuery.unquoted(words), date)
                        .withNotes(
                                List.of(
                                        "no session has the quoted words in that order, so they were searched for as plain words."));
    }

    private SearchResult list() throws IOException {
        List<Hits.Part> parts = new ArrayList<>();
        for (int at = 0; at < shards.size(); at++) {
            parts.add(part(at, Ranking.newest(scopes.get(at), request.limit()), Map.of(), List.of(), ""));
        }
        Hits hits = new Hits(parts, request.limit());
        return new SearchResult(
                request.query(), Mode.KEYWORD, hits.total(), false, hits.shown(), List.of(), false, List.of());
    }

    private Hits.Part part(int at, Ranking ranking, Map<String, Float> weights, List<Literal> literals, String query)
            throws IOException {
        Shard shard = shards.get(at);
        return new Hits.Part(
                shard,
                scopes.get(at),
                ranking,
                new ExcerptChooser(shard, scopes.get(at), weights, literals, query.isBlank()));
    }

    private SearchResult rank(String words, Optional<DateHint> date) throws IOException {
        SpellChecker spelling =
                SpellChecker.of(words, shards.stream().map(Shard::snapshot).toList());
        ParsedQuery query = ParsedQuery.parse(spelling.text());
        for (Scope scope : scopes) {
            scope.require(query.phrases());
            scope.requireInTime(query);
        }
        FutureTask<List<KeywordScores>> scoring = new FutureTask<>(() -> KeywordScores.together(scopes, query));
        if (request.mode() != Mode.KEYWORD && scopes.stream().anyMatch(Scope::isLarge)) {
            ForkJoinPool.commonPool().execute(scoring);
        } else {
            scoring.run();
        }
        Map<Integer, Nearness> meanings = request.mode() == Mode.KEYWORD ? Map.of() : meanings(spelling.text());
        List<KeywordScores> keywords = resultOf(scoring);

        List<Ranking.Inputs> inputs = new ArrayList<>();
        for (int at = 0; at < shards.size(); at++) {
            Nearness meaning = meanings.get(at);
            inputs.add(new Ranking.Inputs(
                    scopes.get(at),
                    query,
                    meaning != null && request.mode() == Mode.SEMANTIC ? null : keywords.get(at),
                    meaning == null ? null : meaning.scores(),
                    date.orElse(null)));
        }
        List<Hits.Part> parts = new ArrayList<>();
        for (Ranking ranking : Ranking.of(inputs, request.limit())) {
            parts.add(part(parts.size(), ranking, keywords.getFirst().weights(), query.literals(), request.query()));
        }
        Hits hits = new Hits(parts, request.limit());
        double enough = standsOut(meanings.values()) ? 0 : ENOUGH_SUPPORT;
        boolean weak = query.phrases().isEmpty()
                && hits.best()
                        .filter(best ->
                                keywords.get(best.part()).support(best.ranked().session()) < enough)
                        .isPresent();
        return new SearchResult(
                request.query(),
                meanings.isEmpty() ? Mode.KEYWORD : request.mode(),
                hits.total(),
                weak,
                hits.shown(),
                spelling.corrections(),
                false,
                List.of());
    }

    private record Nearness(MeaningScores scores, boolean fitted) {}

    /** By the number of each shard that has vectors. */
    private Map<Integer, Nearness> meanings(String text) throws IOException {
        Map<Integer, Nearness> meanings = new HashMap<>();
        Map<String, List<MeaningScores>> bySpace = new HashMap<>();
        for (int at = 0; at < shards.size(); at++) {
            Meaning meaning = shards.get(at).meaning().apply(text).orElse(null);
            if (meaning != null) {
                MeaningScores scores = new MeaningScores(
                        scopes.get(at),
                        meaning.vectors(),
                        meaning.query(),
                        meaning.fitted() && request.mode() == Mode.HYBRID ? FITTED_WEIGHT : 1);
                meanings.put(at, new Nearness(scores, meaning.fitted()));
                bySpace.computeIfAbsent(meaning.space(), _ -> new ArrayList<>()).add(scores);
            }
        }
        bySpace.values().forEach(MeaningScores::pool);
        return meanings;
    }

    private static boolean standsOut(Collection<Nearness> meanings) throws IOException {
        for (Nearness meaning : meanings) {
            if (!meaning.fitted() && meaning.scores().standsOut()) {
                return true;
            }
        }
        return false;
    }

    private static List<KeywordScores> resultOf(FutureTask<List<KeywordScores>> scoring) throws IOException {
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
}
