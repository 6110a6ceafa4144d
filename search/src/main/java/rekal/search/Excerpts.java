package rekal.search;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.query.Literal;
import rekal.search.rank.Ranking;
import rekal.search.rank.Scope;
import rekal.search.reason.Extract;
import rekal.search.reason.Extracts;
import rekal.search.reason.Scorer;
import rekal.search.reason.Shortener;
import rekal.search.reason.Snippet;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;

/** Chooses what to quote from a session's best passages: the statements that say most about the query, and the answer to a question among them. */
final class Excerpts {
    private static final int LENGTH = 320;
    /** So many quotes are found for the first result, the second and the third. */
    private static final List<Integer> QUOTES = List.of(6, 4, 3);

    private static final int QUOTES_OF_THE_REST = 2;
    /** What a deviation of a passage's score is worth beside a statement's own weight. */
    private static final double PASSAGE_WEIGHT = 0.5;
    /** A compaction summary matches everything, and retells what a turn said at first hand. */
    private static final double SUMMARY_COST = 1.5;

    private static final double WINDOW_COST = 1;
    private static final double SAME_TURN_COST = 1;
    /** A quote that is worth so much less than the first is left out. */
    private static final double FAR_BEHIND = 4;

    private static final int EXTRACTS_READ = 2;
    /** A shorter reply to a request only says that it is done. */
    private static final int SHORTEST_ANSWER = 60;

    /** {@code pieces} are those of its passage. */
    private record Quote(int session, Piece piece, List<Piece> pieces, Extract extract, double worth) {
        boolean isOfTheTurnOf(Quote other) {
            return session == other.session
                    && piece.turn() == other.piece.turn()
                    && piece.role() == other.piece.role();
        }
    }

    private final Scope scope;
    private final IndexSnapshot snapshot;
    private final Topic words;
    private final List<Literal> literals;
    private final Scorer scorer;
    private final boolean listing;
    private final Map<Integer, String> ids = new HashMap<>();

    Excerpts(Scope scope, IndexSnapshot snapshot, Map<String, Float> weights, List<Literal> literals, String query) {
        this.scope = scope;
        this.snapshot = snapshot;
        this.literals = literals;
        words = new Topic(weights);
        scorer = Scorer.forQuery(query, words);
        listing = query.isBlank();
    }

    boolean isListing() {
        return listing;
    }

    /** For the result of some rank, counted from 0. */
    List<SearchResult.Excerpt> of(List<Ranking.Scored> passages, int rank) throws IOException {
        int most = listing ? 1 : rank < QUOTES.size() ? QUOTES.get(rank) : QUOTES_OF_THE_REST;
        List<Quote> candidates = new ArrayList<>();
        for (Ranking.Scored passage : passages.subList(0, Math.min(passages.size(), rank < 2 ? most + 2 : most))) {
            candidates.addAll(quotesOf(passage));
        }
        List<Quote> chosen = new ArrayList<>();

        // A quote with every word of the query goes first, whatever its passage scored.
        Optional<Quote> next = listing
                ? candidates.stream().findFirst()
                : candidates.stream()
                        .max(Comparator.<Quote, Boolean>comparing(quote -> quote.worth() == Double.MAX_VALUE
                                        || words.shared(quote.extract().terms()) >= words.whole() * 0.999)
                                .thenComparingDouble(Quote::worth));
        double least = candidates.stream()
                        .mapToDouble(Quote::worth)
                        .filter(worth -> worth < Double.MAX_VALUE)
                        .max()
                        .orElse(0)
                - FAR_BEHIND;
        while (next.isPresent() && chosen.size() < most) {
            chosen.add(next.get());
            if (chosen.size() < most && next.get().piece().role() == PieceRole.HUMAN) {
                answerTo(next.get())
                        .filter(answer -> tells(answer) && isNew(answer, chosen))
                        .ifPresent(chosen::add);
            }
            next = candidates.stream()
                    .filter(quote -> quote.worth() >= least
                            && quote.piece().role() != PieceRole.TOOL
                            && adds(quote, chosen)
                            && isNew(quote, chosen))
                    .max(Comparator.comparingDouble(quote ->
                            quote.worth() - (chosen.stream().anyMatch(quote::isOfTheTurnOf) ? SAME_TURN_COST : 0)));
        }
        List<SearchResult.Excerpt> excerpts = new ArrayList<>();
        for (Quote quote : chosen) {
            Snippet marked = Snippet.of(quote.extract().text(), words.weights(), Integer.MAX_VALUE / 2);
            excerpts.add(new SearchResult.Excerpt(
                    idOf(quote.session()),
                    quote.piece().turn(),
                    quote.piece().role().label(),
                    quote.piece().time(),
                    marked.text(),
                    SearchResult.Highlight.in(marked)));
        }
        return excerpts;
    }

    /** Whether it has a word of the query that the others lack, or tells something and matches by a word or by its passage's meaning. */
    private boolean adds(Quote quote, List<Quote> chosen) {
        Set<String> lacking = new HashSet<>(quote.extract().terms());
        chosen.forEach(other -> lacking.removeAll(other.extract().terms()));
        return words.shared(lacking) > 0
                || (tells(quote)
                        && (words.shared(quote.extract().terms()) > 0
                                || chosen.stream()
                                        .noneMatch(other -> other.pieces().equals(quote.pieces()))));
    }

    /** Beside the best quote, a fragment or a remark on what comes next is only noise. */
    private static boolean tells(Quote quote) {
        String text = quote.extract().text();
        return quote.piece().role() == PieceRole.HUMAN
                ? Wording.isRequest(text) && !text.endsWith(":")
                : Wording.explains(text);
    }

    private static boolean isNew(Quote quote, List<Quote> chosen) {
        return chosen.stream().noneMatch(other -> other.extract().repeats(quote.extract()));
    }

    private List<Quote> quotesOf(Ranking.Scored passage) throws IOException {
        IndexSnapshot.Leaf leaf = snapshot.leafOf(passage.document());
        int session = leaf.segment().session(passage.document() - leaf.base());
        List<Piece> all = snapshot.pieces(passage.document());
        List<Piece> accepted = all.stream().filter(scope::accepts).toList();
        List<Quote> quotes = new ArrayList<>();
        for (Piece piece : accepted.isEmpty() ? all : accepted) {
            Optional<Extract> exact = passage.isExact() ? exactIn(piece) : Optional.empty();
            double standing = (passage.isExact() ? 0 : PASSAGE_WEIGHT * passage.score())
                    - (piece.role() == PieceRole.SUMMARY ? SUMMARY_COST : 0);
            Extract extract = exact.orElseGet(() -> bestOf(piece));
            quotes.add(new Quote(
                    session,
                    piece,
                    all,
                    extract,
                    exact.isPresent()
                            ? Double.MAX_VALUE
                            : standing + scorer.weigh(extract) - (piece.role() == PieceRole.TOOL ? WINDOW_COST : 0)));
        }
        return quotes;
    }

    /** Whole sentences, unless most of what matches is in code. */
    private Extract bestOf(Piece piece) {
        if (listing) {
            return Extract.of(Shortener.of(piece.text(), LENGTH));
        }
        List<Extract> extracts = piece.role() == PieceRole.TOOL ? List.of() : Extracts.of(piece.text(), LENGTH);
        return extracts.stream()
                .sorted(Comparator.comparingDouble(extract -> -scorer.relevance(extract.terms())))
                .limit(EXTRACTS_READ)
                .max(Comparator.comparingDouble(scorer::weigh))
                .filter(best -> !piece.text().contains("```")
                        || 2 * words.shared(best.terms()) >= words.shared(Topic.termsOf(piece.text())))
                .orElseGet(() -> Extract.of(
                        Snippet.of(piece.text(), words.weights(), LENGTH).text()));
    }

    /** The words around an identifier or a phrase of the query, if the piece has it. */
    private Optional<Extract> exactIn(Piece piece) {
        for (Literal literal : literals) {
            Function<String, Literal.Match> matcher = literal.matcher();
            Literal.Match match = matcher.apply(piece.text());
            if (match != Literal.Match.NONE) {
                return Stream.concat(
                                Extracts.of(piece.text(), LENGTH).stream()
                                        .sorted(Comparator.comparingDouble(extract -> -scorer.weigh(extract))),
                                Stream.of(Extract.of(Snippet.of(piece.text(), words.weights(), LENGTH)
                                        .text())))
                        .filter(extract -> matcher.apply(extract.text()) == match)
                        .findFirst()
                        .or(() -> Optional.of(Extract.of(Snippet.of(piece.text(), words.weights(), LENGTH)
                                .text())));
            }
        }
        return Optional.empty();
    }

    /** From the agent's first reply that is more than narration. */
    private Optional<Quote> answerTo(Quote question) throws IOException {
        List<Piece> following = new ArrayList<>(question.pieces().stream()
                .filter(piece -> piece.turn() > question.piece().turn())
                .toList());
        new IndexedTurns(snapshot)
                .after(idOf(question.session()), question.pieces().getLast().turn())
                .ifPresent(following::add);
        return following.stream()
                .takeWhile(piece -> piece.role() == PieceRole.ASSISTANT)
                .filter(piece -> scope.accepts(piece)
                        && Wording.explains(piece.text())
                        && (piece.text().length() >= SHORTEST_ANSWER
                                || question.piece().text().contains("?")))
                .findFirst()
                .map(piece -> new Quote(question.session(), piece, List.of(piece), bestOf(piece), question.worth()));
    }

    private String idOf(int session) throws IOException {
        if (!ids.containsKey(session)) {
            ids.put(session, snapshot.session(session).id());
        }
        return requireNonNull(ids.get(session));
    }
}
