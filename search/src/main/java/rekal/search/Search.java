package rekal.search;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitPoint;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.message.MessageSnapshot;
import rekal.index.vector.Vectors;
import rekal.search.query.DateHint;
import rekal.search.query.Literal;
import rekal.search.query.ParsedQuery;
import rekal.search.query.SpellChecker;
import rekal.search.rank.ExactMatches;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.MeaningScores;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;

/** Runs one request against the snapshots of one or more repositories, and ranks their sessions as if they were in one. */
public final class Search {
    /**
     * The vectors to search, and the query's vector.
     *
     * @param space the id of the embedding model or LSA model that they come from
     * @param lsa whether that is an LSA model
     */
    public record Meaning(Vectors vectors, String space, float[] query, boolean lsa) {}

    /**
     * One repository's part in a search.
     *
     * @param meaning embeds the corrected query. It is called as late as possible, so that a model can load meanwhile.
     *     If it gives nothing, only keywords rank
     * @param asOf the commit at which standing is judged and the last moment that counts; null for the present. Its hash
     *     is empty if that moment came before all commits
     * @param repository what its hits are marked with; null if only one repository is searched
     */
    public record Shard(
            IndexSnapshot snapshot,
            MessageSnapshot messages,
            Splitter splitter,
            Provenance provenance,
            Filters filters,
            @Nullable CommitPoint asOf,
            Function<String, Optional<Meaning>> meaning,
            @Nullable Path repository) {

        StandingLookup standings() {
            return asOf == null ? provenance.standingIn(snapshot) : provenance.standingIn(snapshot, asOf.sha());
        }
    }

    /** LSA is built from the same words that BM25 has scored, so it adds less than an embedding model. */
    private static final float LSA_WEIGHT = 0.25f;

    /** So many of the first session's passages, and of each session's notes, are looked at to tell whether they answer. */
    private static final int JUDGED_PASSAGES = 3;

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

    /** Each shard's filters are used in place of the request's. */
    public static SearchResult run(List<Shard> shards, SearchRequest request, Optional<DateHint> date)
            throws IOException {
        Search search = new Search(shards, request);
        boolean onlyDate = date.isPresent() && date.get().rest().isEmpty();
        if (onlyDate) {
            search.scopes.forEach(scope -> scope.requireDays(date.get()));
        }
        if (request.query().isBlank() || onlyDate) {
            return search.list();
        }
        String words = date.map(DateHint::rest).orElse(request.query());
        SearchResult result = search.rank(words, date);
        boolean phraseMatchedNothing =
                result.isEmpty() && !ParsedQuery.parse(words).phrases().isEmpty();
        if (phraseMatchedNothing && ParsedQuery.hasWordsOutsidePhrases(words)) {
            String note = "no session has the quoted words in that order, so they were searched for as plain words.";
            return new Search(shards, request)
                    .rank(ParsedQuery.unquoted(words), date)
                    .withNotes(List.of(note));
        }
        return result;
    }

    private SearchResult list() throws IOException {
        List<ShardMerger.Part> parts = new ArrayList<>();
        for (int at = 0; at < shards.size(); at++) {
            parts.add(part(at, Ranking.newest(scopes.get(at), request.limit()), Map.of(), List.of(), ""));
        }
        ShardMerger merger = new ShardMerger(parts, request.limit());
        return new SearchResult(
                request.query(),
                Mode.KEYWORD,
                merger.total(),
                false,
                merger.hits(),
                List.of(),
                List.of(),
                false,
                List.of());
    }

    private ShardMerger.Part part(
            int at, Ranking ranking, Map<String, Float> weights, List<Literal> literals, String query)
            throws IOException {
        Shard shard = shards.get(at);
        return new ShardMerger.Part(
                shard, scopes.get(at), ranking, new ExcerptChooser(shard, scopes.get(at), weights, literals, query));
    }

    private SearchResult rank(String words, Optional<DateHint> date) throws IOException {
        SpellChecker spelling = SpellChecker.of(
                words,
                shards.stream().map(Shard::snapshot).toList(),
                shards.stream().map(Shard::messages).toList());
        ParsedQuery query = ParsedQuery.parse(spelling.text());
        for (Scope scope : scopes) {
            scope.requirePhrases(query.phrases());
            scope.requireInTime(query);
        }
        Subtask<List<KeywordScores>> scoring = new Subtask<>(() -> KeywordScores.together(scopes, query));
        if (request.mode() != Mode.KEYWORD && scopes.stream().anyMatch(Scope::isLarge)) {
            scoring.fork();
        } else {
            scoring.run();
        }
        QueryCoverage coverage = QueryCoverage.of(query, shards);
        CommitRanker commitRanker = new CommitRanker(shards, query, date, coverage);
        List<CommitRanker.Match> commits = commitRanker.best(request.limit());
        List<Map<Integer, List<Integer>>> exact = ExactMatches.of(scopes, query);
        Map<Integer, ShardScores> meanings = request.mode() == Mode.KEYWORD ? Map.of() : meanings(spelling.text());
        List<KeywordScores> keywords = scoring.join();

        List<Ranking.Inputs> inputs = new ArrayList<>();
        for (int at = 0; at < shards.size(); at++) {
            ShardScores meaning = meanings.get(at);
            inputs.add(new Ranking.Inputs(
                    scopes.get(at),
                    query,
                    meaning != null && request.mode() == Mode.SEMANTIC ? null : keywords.get(at),
                    meaning == null ? null : meaning.scores(),
                    date.orElse(null)));
        }
        int depth = Math.max(request.limit(), Reversal.REACH);
        List<ShardMerger.Part> parts = new ArrayList<>();
        List<SupportGauge> gauges = new ArrayList<>();
        Confidence confidence = new Confidence(query.terms().size());
        for (Ranking ranking : Ranking.of(inputs, exact, depth)) {
            int at = parts.size();
            ShardScores meaning = meanings.get(at);
            gauges.add(new SupportGauge(
                    shards.get(at).snapshot(),
                    coverage,
                    keywords.get(at),
                    meaning == null || meaning.lsa() ? null : meaning.scores()));
            Ranking judged = withAnsweringNotes(ranking, gauges.get(at), confidence);
            parts.add(part(at, judged, keywords.getFirst().weights(), query.literals(), request.query()));
        }
        ShardMerger merger = new ShardMerger(parts, depth);
        List<SearchResult.Hit> hits = merger.hits();

        ShardMerger.Found best = merger.best().orElse(null);
        Confidence.Support support =
                best == null ? Confidence.Support.NONE : supportOf(best.ranked(), gauges.get(best.part()));
        CommitPlacement placement = new CommitPlacement(confidence, support, commits);
        boolean answered = !query.phrases().isEmpty() || placement.hasAnAnswer();

        Optional<Reversal> reversal =
                hits.stream().findFirst().filter(_ -> answered).flatMap(Reversal::of);
        List<SearchResult.Hit> ordered = reversal.map(found -> found.lift(hits)).orElse(hits);
        Optional<CommitRanker.Match> overturning = reversal.flatMap(
                found -> commitRanker.find(shards.get(requireNonNull(best).part()), found.commit()));
        return new SearchResult(
                request.query(),
                meanings.isEmpty() ? Mode.KEYWORD : request.mode(),
                merger.total(),
                !answered && !(hits.isEmpty() && commits.isEmpty()),
                limited(ordered),
                limited(placement.place(overturning, hits)),
                spelling.corrections(),
                false,
                List.of());
    }

    private <T> List<T> limited(List<T> results) {
        return results.stream().limit(request.limit()).toList();
    }

    /** Every session has some note that is nearest, but one that does not answer would only mislead. */
    private static Ranking withAnsweringNotes(Ranking ranking, SupportGauge gauge, Confidence confidence)
            throws IOException {
        List<Ranking.Ranked> sessions = new ArrayList<>();
        for (Ranking.Ranked session : ranking.sessions()) {
            List<Ranking.Scored> answering = new ArrayList<>();
            for (Ranking.Scored note :
                    session.notes().stream().limit(JUDGED_PASSAGES).toList()) {
                if (confidence.answersAsANote(gauge.of(List.of(note)))) {
                    answering.add(note);
                }
            }
            sessions.add(new Ranking.Ranked(
                    session.session(), session.score(), session.passages(), answering, session.signals()));
        }
        return new Ranking(ranking.total(), sessions);
    }

    /** What speaks for the first session: its best passages, and its notes that answer. */
    private static Confidence.Support supportOf(Ranking.Ranked best, SupportGauge gauge) throws IOException {
        IndexSnapshot snapshot = gauge.snapshot();
        Stream<Ranking.Scored> said = best.passages().stream()
                .filter(passage -> !snapshot.isNote(passage.document()))
                .limit(JUDGED_PASSAGES);
        return gauge.of(Stream.concat(said, best.notes().stream()).toList());
    }

    private record ShardScores(MeaningScores scores, boolean lsa) {}

    /** The scores by meaning, keyed by the number of each shard that has vectors. */
    private Map<Integer, ShardScores> meanings(String text) throws IOException {
        Map<Integer, ShardScores> meanings = new HashMap<>();
        Map<String, List<MeaningScores>> bySpace = new HashMap<>();
        for (int at = 0; at < shards.size(); at++) {
            Meaning meaning = shards.get(at).meaning().apply(text).orElse(null);
            if (meaning != null) {
                MeaningScores scores = new MeaningScores(
                        scopes.get(at),
                        meaning.vectors(),
                        meaning.query(),
                        meaning.lsa() && request.mode() == Mode.HYBRID ? LSA_WEIGHT : 1);
                meanings.put(at, new ShardScores(scores, meaning.lsa()));
                bySpace.computeIfAbsent(meaning.space(), _ -> new ArrayList<>()).add(scores);
            }
        }
        bySpace.values().forEach(MeaningScores::pool);
        return meanings;
    }
}
