package rekal.search;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.apache.lucene.util.IOUtils;
import org.apiguardian.api.API;
import rekal.capture.RekalException;
import rekal.index.lucene.Snapshot;
import rekal.index.vector.Vectors;
import rekal.search.query.DateHint;
import rekal.search.query.ParsedQuery;
import rekal.search.query.Spelling;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.MeaningScores;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;

/** Runs one request against one snapshot. */
@API(status = INTERNAL)
public final class Search {
    /**
     * The vectors to search, and the query's own.
     *
     * @param fitted whether they come from the ledger's own topics, and not from a model
     */
    public record Meaning(Vectors vectors, float[] query, boolean fitted) {}

    /** Topics are made of the same words that BM25 has scored, so they add less than a model. */
    private static final float FITTED_WEIGHT = 0.25f;

    /** A result is weak when the first session's {@link KeywordScores#support} is below this, or below zero if a passage stands out by meaning. */
    private static final double ENOUGH_SUPPORT = 0.2;

    private final Snapshot snapshot;
    private final Provenance provenance;
    private final SearchRequest request;
    private final Scope scope;

    private Search(Snapshot snapshot, Provenance provenance, SearchRequest request) throws IOException {
        this.provenance = provenance;
        this.snapshot = snapshot;
        this.request = request;
        scope = new SessionFilter(snapshot, provenance).scopeOf(request.filters());
    }

    /** Searches. {@code meaning} is asked last, for the text as corrected, so that a model can load meanwhile; without one, words alone rank. */
    public static SearchResult run(
            Snapshot snapshot,
            Provenance provenance,
            SearchRequest request,
            Optional<DateHint> date,
            Function<String, Optional<Meaning>> meaning)
            throws IOException {
        Search search = new Search(snapshot, provenance, request);
        boolean onlyDate = date.isPresent() && date.get().rest().isEmpty();
        if (onlyDate) {
            search.scope.require(date.get());
        }
        if (request.query().isBlank() || onlyDate) {
            return search.list();
        }
        String words = date.map(DateHint::rest).orElse(request.query());
        SearchResult result = search.rank(words, date, meaning);
        return result.total() > 0
                        || ParsedQuery.parse(words).phrases().isEmpty()
                        || !ParsedQuery.asksBesidePhrases(words)
                ? result
                : new Search(snapshot, provenance, request)
                        .rank(ParsedQuery.unquoted(words), date, meaning)
                        .withNotes(
                                List.of(
                                        "no session has the quoted words in that order, so they were searched for as plain words."));
    }

    private SearchResult list() throws IOException {
        Ranking ranking = Ranking.newest(scope, request.limit());
        return new SearchResult(
                request.query(),
                Mode.KEYWORD,
                ranking.total(),
                false,
                hits(ranking, new Excerpts(scope, snapshot, Map.of(), List.of(), "")),
                List.of(),
                false,
                List.of());
    }

    private SearchResult rank(String words, Optional<DateHint> date, Function<String, Optional<Meaning>> source)
            throws IOException {
        Spelling spelling = Spelling.of(words, snapshot);
        ParsedQuery query = ParsedQuery.parse(spelling.text());
        scope.require(query.phrases());
        scope.requireInTime(query);
        FutureTask<KeywordScores> scoring = new FutureTask<>(() -> new KeywordScores(scope, query));
        if (request.mode() != Mode.KEYWORD && scope.isLarge()) {
            ForkJoinPool.commonPool().execute(scoring);
        } else {
            scoring.run();
        }
        Meaning meaning = request.mode() == Mode.KEYWORD
                ? null
                : source.apply(spelling.text()).orElse(null);
        Mode mode = meaning == null ? Mode.KEYWORD : request.mode();
        MeaningScores meanings = meaning == null
                ? null
                : new MeaningScores(
                        scope,
                        meaning.vectors(),
                        meaning.query(),
                        meaning.fitted() && mode == Mode.HYBRID ? FITTED_WEIGHT : 1);
        KeywordScores keywords = resultOf(scoring);
        Ranking ranking = Ranking.of(
                scope,
                new Ranking.Clues(query, mode == Mode.SEMANTIC ? null : keywords, meanings, date.orElse(null)),
                request.limit());
        boolean standsOut = meaning != null && !meaning.fitted() && meanings != null && meanings.standsOut();
        boolean weak = !ranking.sessions().isEmpty()
                && query.phrases().isEmpty()
                && keywords.support(ranking.sessions().getFirst().session()) < (standsOut ? 0 : ENOUGH_SUPPORT);
        return new SearchResult(
                request.query(),
                mode,
                ranking.total(),
                weak,
                hits(ranking, new Excerpts(scope, snapshot, keywords.weights(), query.literals(), request.query())),
                spelling.corrections(),
                false,
                List.of());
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

    private List<SearchResult.Hit> hits(Ranking ranking, Excerpts excerpts) throws IOException {
        return new Hits(snapshot, scope, provenance, excerpts).of(ranking);
    }
}
