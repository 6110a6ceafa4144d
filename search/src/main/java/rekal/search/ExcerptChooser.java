package rekal.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.NoteIndex;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.query.Literal;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Shortener;
import rekal.search.quote.Snippet;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.standing.NoteCommits;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/**
 * Chooses what to quote from a session's best passages: the statements that say most about the query, and the answer to a question
 * among them. The threads of one search may share it.
 */
final class ExcerptChooser {
    /** The length of a window into code or a log, and of a turn's opening where there is no query. */
    private static final int LENGTH = 320;

    /** So many quotes are found for the first result, the second, the third and each of the rest. */
    private static final List<Integer> QUOTES = List.of(6, 4, 3, 2);

    /** Of a piece's quotes, only so many with the best words are ranked in full. */
    private static final int MOST_RANKED = 2;

    /** A shorter reply to a request only says that it is done. */
    private static final int SHORTEST_ANSWER = 60;

    /**
     * Where a quote is from.
     *
     * @param passage all the pieces of its passage
     * @param exact whether it has an identifier or a phrase that no other session has
     */
    private record Place(Piece piece, List<Piece> passage, boolean exact) {}

    /** A quote whose standing is still to be looked up. */
    private record Draft(Quote quote, FeatureVector features, Place place) {}

    private final Scope scope;
    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final Links links;
    private final StandingLookup standings;
    private final WeightedTerms query;
    private final List<Literal> literals;
    private final boolean listing;
    private final boolean asksWhy;

    /** With a blank {@code question}, each session's opening is quoted. */
    ExcerptChooser(
            Search.Shard shard, Scope scope, Map<String, Float> weights, List<Literal> literals, String question) {
        this.scope = scope;
        this.literals = literals;
        snapshot = shard.snapshot();
        splitter = shard.splitter();
        links = shard.provenance().links();
        standings = shard.standings();
        query = new WeightedTerms(weights);
        listing = question.isBlank();
        asksWhy = splitter.unsplit(TurnRef.NONE, question).is(Label.WHY);
    }

    boolean isListing() {
        return listing;
    }

    /** Looks up in one go what became of the code of the sessions that are about to be quoted. */
    void prepare(List<Ranking.Ranked> results) throws IOException {
        Set<String> sessions = new LinkedHashSet<>();
        for (Ranking.Ranked result : results) {
            for (Ranking.Scored passage : result.passages()) {
                sessions.add(sessionOf(passage));
            }
        }
        standings.prepare(List.copyOf(sessions));
    }

    /** For the result of some rank, counted from 0. */
    List<SearchResult.Excerpt> of(List<Ranking.Scored> passages, int rank) throws IOException {
        int most = listing ? 1 : QUOTES.get(Math.min(rank, QUOTES.size() - 1));
        List<Draft> drafts = new ArrayList<>();
        for (Ranking.Scored passage : passages.subList(0, Math.min(passages.size(), rank < 2 ? most + 2 : most))) {
            drafts.addAll(draftsOf(passage));
        }
        // Standing comes last, since only one thread at a time can look it up.
        List<Candidate<Place>> candidates = new ArrayList<>();
        for (Draft draft : drafts) {
            FeatureVector features = draft.place().exact()
                    ? draft.features()
                    : draft.features()
                            .with(Feature.DEAD, standings.of(draft.quote()).isDead());
            candidates.add(Ranker.SEARCH.rank(draft.quote(), features, draft.place()));
        }
        List<Candidate<Place>> chosen = listing ? candidates.stream().limit(1).toList() : select(candidates, most);
        List<SearchResult.Excerpt> excerpts = new ArrayList<>();
        for (Candidate<Place> candidate : chosen) {
            excerpts.add(excerptOf(candidate));
        }
        return List.copyOf(excerpts);
    }

    /** As with quotes, those whose code is gone come last. */
    List<SearchResult.NoteHit> notesOf(List<Ranking.Scored> answering) throws IOException {
        if (answering.isEmpty()) {
            return List.of();
        }
        NoteIndex index = new NoteIndex(snapshot);
        int family = snapshot.sessionOf(answering.getFirst().document());
        NoteCommits commits = new NoteCommits(standings, links, family, index.of(family));
        List<SearchResult.NoteHit> notes = new ArrayList<>();
        for (Ranking.Scored passage : answering) {
            StoredNote note = index.at(passage.document());
            notes.add(
                    SearchResult.NoteHit.of(note, marked(note.text()), standings.of(note, splitter), commits.of(note)));
        }
        return notes.stream()
                .sorted(Comparator.comparing(note -> note.standing().isDead()))
                .toList();
    }

    private Snippet marked(String text) {
        return Snippet.of(text, query.weights(), Integer.MAX_VALUE / 2);
    }

    private List<Candidate<Place>> select(List<Candidate<Place>> candidates, int most) throws IOException {
        double least = Candidate.bestScore(candidates.stream()
                        .filter(each -> !each.detail().exact())
                        .toList())
                - Ranker.SEARCH.threshold(Threshold.BEHIND_BEST);
        Selector<Place> selector = new Selector<>(Ranker.SEARCH);
        Selector<Place>.Queue queue = selector.queue(candidates);
        // A quote with every word of the query goes first, whatever its passage scored. Narration and tool calls go
        // last.
        Optional<Candidate<Place>> next = candidates.stream()
                .max(Comparator.<Candidate<Place>, Boolean>comparing(
                                each -> each.detail().exact()
                                        || query.areAllIn(each.quote().terms()))
                        .thenComparing(each -> each.quote().turn().role() != null
                                && each.quote().isInformative())
                        .thenComparingDouble(Candidate::score));
        while (next.isPresent() && selector.chosen().size() < most) {
            selector.take(next.get());
            if (selector.chosen().size() < most && next.get().quote().turn().role() == Role.HUMAN) {
                answerTo(next.get()).ifPresent(selector::take);
            }
            next = queue.poll(each -> each.score() >= least
                    && each.detail().piece().role() != PieceRole.TOOL
                    && addsTo(selector.chosen(), each));
        }
        return selector.chosen();
    }

    /** Whether it has a word of the query that the others lack, or says something and matches by a word or by its passage's meaning. */
    private boolean addsTo(List<Candidate<Place>> chosen, Candidate<Place> candidate) {
        Quote quote = candidate.quote();
        Set<String> lacking = new HashSet<>(quote.terms());
        chosen.forEach(other -> lacking.removeAll(other.quote().terms()));
        boolean matches = query.shared(quote.terms()) > 0
                || chosen.stream()
                        .noneMatch(other -> other.detail()
                                .passage()
                                .equals(candidate.detail().passage()));
        boolean leadIn = quote.turn().role() == Role.HUMAN && quote.text().endsWith(":");
        return query.shared(lacking) > 0 || (matches && quote.isInformative() && !leadIn);
    }

    /** The best quote of each piece of a passage. A note is not quoted, since nobody said it, but what it cites is. */
    private List<Draft> draftsOf(Ranking.Scored passage) throws IOException {
        if (!snapshot.isNote(passage.document())) {
            return draftsOf(passage, sessionOf(passage), snapshot.pieces(passage.document()));
        }
        List<Draft> drafts = new ArrayList<>();
        for (StoredNote.Citation cited :
                new NoteIndex(snapshot).at(passage.document()).cites()) {
            Piece piece = new Piece(cited.turn(), PieceRole.of(cited.role()), cited.time(), cited.text());
            if (scope.accepts(piece)) {
                drafts.addAll(draftsOf(passage, cited.sessionId(), List.of(piece)));
            }
        }
        return drafts;
    }

    private List<Draft> draftsOf(Ranking.Scored passage, String session, List<Piece> all) throws IOException {
        List<Piece> accepted = all.stream().filter(scope::accepts).toList();
        List<Draft> drafts = new ArrayList<>();
        for (Piece piece : accepted.isEmpty() ? all : accepted) {
            TurnRef turn = turnOf(session, piece);
            Optional<Quote> exact = passage.isExact() ? exactIn(turn, piece) : Optional.empty();
            Quote quote = exact.orElseGet(() -> bestOf(turn, piece));
            float passageScore = passage.isExact() ? 0 : passage.score();
            FeatureVector features = exact.isPresent()
                    ? FeatureVector.NONE.with(Feature.EXACT_MATCH, true)
                    : matchOf(quote)
                            .with(Feature.PASSAGE, passageScore)
                            .with(Feature.SUMMARY, piece.role() == PieceRole.SUMMARY);
            drafts.add(new Draft(quote, features, new Place(piece, all, exact.isPresent())));
        }
        return drafts;
    }

    private static TurnRef turnOf(String session, Piece piece) {
        Role role = piece.role() == PieceRole.TOOL ? null : piece.role().turnRole();
        return new TurnRef(session, piece.turn(), role, piece.time());
    }

    /** Whole sentences, unless most of what matches is in code. */
    private Quote bestOf(TurnRef turn, Piece piece) {
        if (listing) {
            return unsplit(turn, Shortener.of(piece.text(), LENGTH));
        }
        List<Quote> quotes = piece.role() == PieceRole.TOOL ? List.of() : quotesOf(turn, piece);
        return quotes.stream()
                .sorted(Comparator.comparingDouble(quote -> -query.shared(quote.terms())))
                .limit(MOST_RANKED)
                .max(Comparator.comparingDouble(this::scoreOf))
                .filter(best -> !piece.text().contains("```")
                        || query.shared(best.terms())
                                >= Ranker.SEARCH.threshold(Threshold.SHARE_IN_PROSE)
                                        * query.shared(TextTerms.of(piece.text())))
                .orElseGet(() -> windowOf(turn, piece));
    }

    /** The words around an identifier or a phrase of the query, if the piece has it. */
    private Optional<Quote> exactIn(TurnRef turn, Piece piece) {
        for (Literal literal : literals) {
            Function<String, Literal.Match> matcher = literal.matcher();
            Literal.Match match = matcher.apply(piece.text());
            if (match != Literal.Match.NONE) {
                return quotesOf(turn, piece).stream()
                        .filter(quote -> matcher.apply(quote.text()) == match)
                        .max(Comparator.comparingDouble(this::scoreOf))
                        .or(() -> Optional.of(windowOf(turn, piece)));
            }
        }
        return Optional.empty();
    }

    /** From the agent's first reply that is more than narration. */
    private Optional<Candidate<Place>> answerTo(Candidate<Place> question) throws IOException {
        TurnRef asked = question.quote().turn();
        List<Piece> passage = question.detail().passage();
        List<Piece> following = new ArrayList<>(
                passage.stream().filter(piece -> piece.turn() > asked.index()).toList());
        new IndexedTurns(snapshot)
                .after(asked.source(), passage.getLast().turn())
                .ifPresent(following::add);
        boolean isQuestion = question.detail().piece().text().contains("?");
        return following.stream()
                .takeWhile(piece -> piece.role() == PieceRole.ASSISTANT)
                .filter(piece ->
                        scope.accepts(piece) && (isQuestion || piece.text().length() >= SHORTEST_ANSWER))
                .map(piece -> Ranker.SEARCH.rank(
                        bestOf(turnOf(asked.source(), piece), piece),
                        FeatureVector.NONE,
                        new Place(piece, List.of(piece), false)))
                .filter(answer -> answer.quote().isInformative())
                .findFirst();
    }

    private List<Quote> quotesOf(TurnRef turn, Piece piece) {
        return Neighbours.quotes(splitter.split(turn, piece.text()), Neighbours.Reach.FULL);
    }

    private Quote windowOf(TurnRef turn, Piece piece) {
        return unsplit(turn, Snippet.of(piece.text(), query.weights(), LENGTH).text());
    }

    private Quote unsplit(TurnRef turn, String text) {
        return Quote.ofText(splitter, turn, text);
    }

    private FeatureVector matchOf(Quote quote) {
        return FeatureVector.NONE
                .with(Feature.QUERY, query.match(quote.terms()))
                .with(Feature.ASKED_REASON, asksWhy && quote.givesAReason());
    }

    private double scoreOf(Quote quote) {
        return Ranker.SEARCH.rank(quote, matchOf(quote), quote).score();
    }

    private SearchResult.Excerpt excerptOf(Candidate<Place> candidate) throws IOException {
        TurnRef turn = candidate.quote().turn();
        Snippet marked = marked(candidate.quote().text());
        return new SearchResult.Excerpt(
                turn.source(),
                turn.index(),
                candidate.detail().piece().role().label(),
                turn.time(),
                marked.text(),
                SearchResult.Highlight.in(marked),
                standings.of(candidate.quote()));
    }

    private String sessionOf(Ranking.Scored passage) throws IOException {
        return snapshot.session(snapshot.sessionOf(passage.document())).id();
    }
}
