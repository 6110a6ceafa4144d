package rekal.engine.show;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.redact.Redactor;

/** What is left of a session's turns that have expired or were not shared: the statements that notes cite. */
public final class CitedTurns {
    /** By the index of each turn. */
    private final Map<Integer, Set<String>> cited;

    CitedTurns(List<StoredTurn> turns, StoredSession session, Ledger ledger) {
        cited = turns.stream().anyMatch(CitedTurns::hasNoWords) ? citations(session, ledger) : Map.of();
    }

    /** A turn's content for plain text, with the statements that are cited of it under a label. */
    public static String labelled(String content, List<String> statements) {
        return statements.isEmpty() ? content : content + " Notes cite this of it:\n- " + String.join("\n- ", statements);
    }

    /** Of the turns with nothing left, only the first of each run stays, and those whose indexes are {@code wanted}. */
    List<StoredTurn> shown(List<StoredTurn> turns, IntPredicate wanted) {
        List<StoredTurn> shown = new ArrayList<>();
        for (StoredTurn turn : turns) {
            if (!isBlank(turn) || shown.isEmpty() || !isBlank(shown.getLast()) || wanted.test(turn.index())) {
                shown.add(turn);
            }
        }
        return shown;
    }

    /** For those of some turns that have no words, and are cited. By their indexes. */
    Map<Integer, List<String>> statementsOf(List<StoredTurn> turns) {
        return turns.stream()
                .filter(turn -> hasNoWords(turn) && !isBlank(turn))
                .collect(Collectors.toUnmodifiableMap(
                        StoredTurn::index, turn -> List.copyOf(cited.getOrDefault(turn.index(), Set.of()))));
    }

    private boolean isBlank(StoredTurn turn) {
        return hasNoWords(turn) && !cited.containsKey(turn.index());
    }

    private static boolean hasNoWords(StoredTurn turn) {
        return turn.content().equals(Redactor.EXPIRED) || turn.content().equals(Redactor.NOT_SHARED);
    }

    /** A subagent's notes are its session's. */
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
