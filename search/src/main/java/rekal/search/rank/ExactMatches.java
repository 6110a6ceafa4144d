package rekal.search.rank;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.passage.Passage;
import rekal.index.passage.PieceRole;
import rekal.search.query.Literal;
import rekal.search.query.ParsedQuery;

/**
 * Finds a session that is the only one to have an identifier or a phrase exactly as it was typed. The index folds case
 * and punctuation, so the stored text is read.
 */
public final class ExactMatches {
    /** Reading stops after so many passages, which only a very common word in a rare spelling takes. */
    private static final int MAX_READ = 5000;

    private static final int MAX_READ_FOR_A_WORD = 100;

    private static final int ENOUGH_OF_A_SESSION = 8;

    private ExactMatches() {}

    /** The sessions that have the best match of a text, each with its passages. */
    private record Matches(Literal.Match match, Map<Integer, List<Integer>> passages) {}

    /** For each scope, the matching passages by session. A match counts only if no other scope has the text either. */
    public static List<Map<Integer, List<Integer>>> of(List<Scope> scopes, ParsedQuery query) throws IOException {
        List<Map<Integer, List<Integer>>> found = new ArrayList<>();
        for (Scope scope : scopes) {
            found.add(
                    query.whole().isEmpty()
                            ? new HashMap<>()
                            : inToolOutput(scope, query.whole().get()));
        }
        if (found.stream().allMatch(Map::isEmpty)) {
            for (Literal literal : query.literals()) {
                addIfUnique(scopes, literal, found);
            }
        }
        return found;
    }

    /** All sessions in which a command printed the whole query, or was it. */
    private static Map<Integer, List<Integer>> inToolOutput(Scope scope, Literal whole) throws IOException {
        Map<Integer, List<Integer>> sessions = new HashMap<>();
        List<PieceRole> tools =
                scope.roles().stream().filter(role -> role == PieceRole.TOOL).toList();
        DocIdSetIterator passages =
                new BitSetIterator(new Occurrences(scope.snapshot()).inRoles(scope, tools, whole.terms()), 0);
        for (int left = MAX_READ_FOR_A_WORD; left > 0 && passages.nextDoc() != DocIdSetIterator.NO_MORE_DOCS; left--) {
            if (scope.snapshot().pieces(passages.docID()).stream()
                    .anyMatch(piece ->
                            piece.role() == PieceRole.TOOL && piece.text().contains(whole.text()))) {
                sessions.computeIfAbsent(scope.groupOf(passages.docID()), _ -> new ArrayList<>())
                        .add(passages.docID());
            }
        }
        return sessions;
    }

    private static void addIfUnique(List<Scope> scopes, Literal literal, List<Map<Integer, List<Integer>>> sole)
            throws IOException {
        List<Matches> all = new ArrayList<>();
        for (Scope scope : scopes) {
            all.add(bestMatches(scope, literal, new Occurrences(scope.snapshot()).inPassages(scope, literal.terms())));
        }
        Literal.Match best =
                all.stream().map(Matches::match).max(Comparator.naturalOrder()).orElseThrow();
        List<Integer> holding = IntStream.range(0, all.size())
                .filter(at ->
                        all.get(at).match() == best && !all.get(at).passages().isEmpty())
                .boxed()
                .toList();
        if (holding.size() != 1) {
            return;
        }
        Map<Integer, List<Integer>> sessions = all.get(holding.getFirst()).passages();
        Map<Integer, List<Integer>> found = sole.get(holding.getFirst());
        if (sessions.size() == 1) {
            // An ordinary word pins no passage, since any other form of it is as good to quote.
            sessions.forEach((group, passages) -> found.merge(
                    group, literal.plain() ? List.of() : passages, (first, next) -> first.isEmpty() ? next : first));
        }
    }

    private static Matches bestMatches(Scope scope, Literal literal, FixedBitSet candidates) throws IOException {
        Function<String, Literal.Match> matcher = literal.matcher();
        Map<Integer, List<Integer>> sessions = new HashMap<>();
        Literal.Match best = Literal.Match.BARE;
        DocIdSetIterator passages = new BitSetIterator(candidates, 0);
        for (int left = literal.plain() ? MAX_READ_FOR_A_WORD : MAX_READ;
                passages.nextDoc() != DocIdSetIterator.NO_MORE_DOCS; ) {
            int global = passages.docID();
            if (best == Literal.Match.EXACT
                    && sessions.getOrDefault(scope.groupOf(global), List.of()).size() >= ENOUGH_OF_A_SESSION) {
                continue;
            }
            Literal.Match match = matcher.apply(Passage.text(scope.snapshot().pieces(global)));
            if (match.compareTo(best) > 0) {
                best = match;
                sessions.clear();
            }
            if (match == best) {
                sessions.computeIfAbsent(scope.groupOf(global), _ -> new ArrayList<>())
                        .add(global);
            }
            if (--left == 0 || (best == Literal.Match.EXACT && sessions.size() > 1)) {
                break;
            }
        }
        return new Matches(best, sessions);
    }
}
