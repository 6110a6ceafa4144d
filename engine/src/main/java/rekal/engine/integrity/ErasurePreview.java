package rekal.engine.integrity;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NotedTurns;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.TalkAges;

/**
 * What an erasure would do, for the user to agree to.
 *
 * @param families those that lose text, oldest first
 * @param notesErased in any session, since a note goes with anything that its writer read
 * @param notesKept of those families
 * @param turnsWithoutNotes how many of the turns that lose text no writer has read
 */
public record ErasurePreview(
        Forgotten extent, List<Family> families, int notesErased, int notesKept, int turnsWithoutNotes) {
    /**
     * A session with its subagents.
     *
     * @param turns how many of their turns lose text
     * @param isPartial whether other turns keep theirs
     */
    public record Family(StoredSession session, int turns, boolean isPartial) {}

    static ErasurePreview of(Erasure erasure, Forgotten extent, Ledger ledger) {
        Map<String, Set<Integer>> turns = new HashMap<>();
        Set<UUID> erasedNotes = new HashSet<>();
        Set<String> withNotes = new HashSet<>();
        for (LedgerRow row : erasure.records()) {
            if (row.table() == Table.TURN_RECORDS) {
                turns.computeIfAbsent(row.sessionId(), _ -> new HashSet<>()).add(row.turnIndex());
            } else if (row.table() == Table.NOTE_RECORDS && row.isForgotten()) {
                erasedNotes.add(row.recordKey().orElseThrow());
                withNotes.add(row.sessionId());
            }
        }
        List<Family> families = families(extent.sessions(), turns, ledger);
        Set<String> roots =
                families.stream().map(family -> family.session().id()).collect(Collectors.toSet());
        withNotes.addAll(roots);
        Map<Boolean, List<StoredNote>> notes = new LedgerNotes(ledger)
                .of(withNotes).values().stream()
                        .flatMap(List::stream)
                        .collect(Collectors.partitioningBy(note -> erasedNotes.contains(note.key())));
        long kept = notes.getOrDefault(false, List.of()).stream()
                .filter(note -> roots.contains(note.sessionId()))
                .count();
        return new ErasurePreview(
                extent, families, notes.getOrDefault(true, List.of()).size(), (int) kept, withoutNotes(turns, ledger));
    }

    private static List<Family> families(Set<String> sessions, Map<String, Set<Integer>> turns, Ledger ledger) {
        Map<String, StoredSession> described = describe(sessions, ledger);
        Set<String> parents = described.values().stream()
                .flatMap(session -> Stream.ofNullable(session.parentId()))
                .filter(id -> !sessions.contains(id))
                .collect(Collectors.toSet());
        described.putAll(describe(parents, ledger));
        Map<String, Integer> withWords = new TalkAges(ledger).turnsWithWords(described.keySet());
        Map<String, Family> families = new HashMap<>();
        for (StoredSession member : described.values()) {
            StoredSession root = described.getOrDefault(requireNonNullElse(member.parentId(), ""), member);
            int losing = turns.getOrDefault(member.id(), Set.of()).size();
            families.merge(
                    root.id(),
                    new Family(root, losing, losing < withWords.getOrDefault(member.id(), 0)),
                    (one, other) ->
                            new Family(root, one.turns() + other.turns(), one.isPartial() || other.isPartial()));
        }
        return families.values().stream()
                .sorted(Comparator.comparing((Family family) -> family.session().startedAt())
                        .thenComparing(family -> family.session().id()))
                .toList();
    }

    private static Map<String, StoredSession> describe(Set<String> ids, Ledger ledger) {
        Map<String, StoredSession> described = new HashMap<>();
        new Sessions(ledger)
                .describe(ids)
                .forEach(each -> described.put(each.session().id(), each.session()));
        return described;
    }

    private static int withoutNotes(Map<String, Set<Integer>> turns, Ledger ledger) {
        Map<String, Set<Integer>> noted = new NotedTurns(ledger).of(turns.keySet(), Set.of());
        return (int) turns.entrySet().stream()
                .mapToLong(session -> session.getValue().stream()
                        .filter(turn ->
                                !noted.getOrDefault(session.getKey(), Set.of()).contains(turn))
                        .count())
                .sum();
    }
}
