package rekal.engine.show;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.redact.Redactor;

/** Shows what is left of turns that have expired or were not shared: the statements that notes cite. */
final class CitedTurns {
    private CitedTurns() {}

    /** Of the turns with nothing left, only the first of each run stays, and those whose indexes are {@code wanted}. */
    static List<StoredTurn> of(List<StoredTurn> turns, StoredSession session, IntPredicate wanted, Ledger ledger) {
        if (turns.stream().noneMatch(CitedTurns::hasNoWords)) {
            return turns;
        }
        Map<Integer, Set<String>> cited = citations(session, ledger);
        List<StoredTurn> shown = new ArrayList<>();
        for (StoredTurn turn : turns) {
            Set<String> statements = cited.get(turn.index());
            if (hasNoWords(turn) && statements != null) {
                String text = turn.content() + " Notes cite this of it:\n- " + String.join("\n- ", statements);
                shown.add(new StoredTurn(turn.index(), turn.role(), text, turn.time(), turn.abandoned()));
            } else if (!hasNoWords(turn)
                    || shown.isEmpty()
                    || !hasNoWords(shown.getLast())
                    || wanted.test(turn.index())) {
                shown.add(turn);
            }
        }
        return shown;
    }

    private static boolean hasNoWords(StoredTurn turn) {
        return turn.content().equals(Redactor.EXPIRED) || turn.content().equals(Redactor.NOT_SHARED);
    }

    /** By the index of each turn. A subagent's notes are its session's. */
    private static Map<Integer, Set<String>> citations(StoredSession session, Ledger ledger) {
        Map<Integer, Set<String>> cited = new HashMap<>();
        new LedgerNotes(ledger)
                .of(List.of(requireNonNullElse(session.parentId(), session.id()))).values().stream()
                        .flatMap(List::stream)
                        .flatMap(note -> note.cites().stream())
                        .filter(citation -> citation.sessionId().equals(session.id()))
                        .forEach(citation -> cited.computeIfAbsent(citation.turn(), _ -> new LinkedHashSet<>())
                                .add(citation.text()));
        return cited;
    }
}
