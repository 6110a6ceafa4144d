package rekal.index.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import rekal.capture.ledger.StoredTurn;
import rekal.index.passage.Passage;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;

/**
 * Reassembles turns from their passages, so that quoting them needs no ledger. Output of rekal that was pasted into a
 * turn is not indexed, and so is missing.
 */
public record IndexedTurns(IndexSnapshot snapshot) {
    /** Of a longer session, only so many passages are read: about 400 KB. */
    private static final int MOST_PASSAGES = 800;

    private record Near(int document, long distance) {}

    /** A session's turns, in order. Of a very long one, its plans and the turns that are nearest to a time. */
    public List<StoredTurn> of(int session, long time) throws IOException {
        Documents.Entry entry = snapshot.entry(session);
        List<Near> passages = new ArrayList<>();
        for (int document : documentsWith(Documents.passagesOf(entry.session().id()))) {
            IndexSnapshot.Leaf leaf = snapshot.leafOf(document);
            int roles = leaf.segment().roles(document - leaf.base());
            if (PieceRole.areTurns(roles)) {
                long distance = Math.abs(leaf.segment().first(document - leaf.base()) - time);
                passages.add(new Near(document, (roles & PieceRole.PLAN.bit()) != 0 ? 0 : distance));
            }
        }
        StoredFields fields = snapshot.reader().storedFields();
        SortedMap<Integer, SortedMap<Integer, Piece>> turns = new TreeMap<>();
        for (int document : passages.stream()
                .sorted(Comparator.comparingLong(Near::distance))
                .limit(MOST_PASSAGES)
                .mapToInt(Near::document)
                .sorted()
                .toArray()) {
            Documents.pieces(fields.document(document))
                    .forEach(piece -> turns.computeIfAbsent(piece.turn(), _ -> new TreeMap<>())
                            .put(piece.part(), piece));
        }
        return turns.values().stream()
                .map(pieces -> joined(List.copyOf(pieces.values()), entry))
                .toList();
    }

    private static StoredTurn joined(List<Piece> pieces, Documents.Entry entry) {
        Piece first = pieces.getFirst();
        return new StoredTurn(
                first.turn(),
                first.role().turnRole(),
                pieces.stream().map(piece -> piece.gap() + piece.text()).collect(Collectors.joining()),
                first.time(),
                entry.rewinds().stream().anyMatch(rewind -> rewind.has(first.turn())));
    }

    /** The start of the turn that follows a passage whose last turn is {@code turn}. */
    public Optional<Piece> after(String sessionId, int turn) throws IOException {
        List<Integer> found = documentsWith(Documents.passageId(sessionId, "turns", new Passage.Start(turn + 1, 0)));
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(snapshot.pieces(found.getFirst()).getFirst());
    }

    /** A turn of a session, and its time. */
    public record TurnOf(int session, int turn, long time) {}

    /** A session's prompts and plans, in order. */
    public List<Prompt> promptsOf(int session) throws IOException {
        return snapshot.entry(session).prompts();
    }

    /** The same plan in other sessions. An agent may clear its context, and carry a plan out in a new session. */
    public List<TurnOf> copiesOf(int session, Prompt plan) throws IOException {
        List<TurnOf> copies = new ArrayList<>();
        for (int other : snapshot.sessionsWith(Documents.sessionsWithPlan(plan.plan()))) {
            promptsOf(other).stream()
                    .filter(prompt -> other != session && prompt.plan() == plan.plan())
                    .forEach(copy -> copies.add(new TurnOf(other, copy.turn(), copy.time())));
        }
        return copies;
    }

    public boolean isRewound(int session, int turn) throws IOException {
        return snapshot.entry(session).rewinds().stream().anyMatch(rewind -> rewind.has(turn));
    }

    private List<Integer> documentsWith(Term term) throws IOException {
        return snapshot.documentsWith(term, snapshot.passages()::get, Integer.MAX_VALUE);
    }
}
