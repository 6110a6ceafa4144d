package rekal.capture.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import rekal.capture.redact.Redactor;

/**
 * The rule that a note goes with anything that its writer read. All rows of a call lose their text once a turn has less than
 * the call read of it, once one of its lines or citations turns out to hold a secret, and once a call whose notes it saw has lost
 * its own. A turn that only expires takes no note along.
 *
 * <p>The rule looks at rows alone, and not at when they came. So it is the same for a ledger, a copy, a backup and a pack, and
 * it spares a call that read a turn after the loss.
 */
public final class NoteErasure {
    /** A revision of a turn that has lost some text, at its capture or since. */
    private record Remnant(long revision, long length) {
        /** The length of a later revision does not tell what it lost. */
        boolean lacksSomeOf(LedgerRow source) {
            long read = source.number("revision");
            return revision > read || (revision == read && length < source.number("turn_length"));
        }
    }

    private final Map<UUID, List<Remnant>> remnants = new HashMap<>();
    private final Set<Long> secretLines = new HashSet<>();
    private final List<LedgerRow> sources = new ArrayList<>();
    private final List<LedgerRow> anchors = new ArrayList<>();
    private final List<LedgerRow> citationsWithSecrets = new ArrayList<>();
    private final Map<UUID, UUID> callsByNote = new HashMap<>();
    private final Set<UUID> forgottenCalls = new HashSet<>();

    /** Of a turn: how many of its own characters it has. Whatever it loses makes that fewer. */
    static int lengthOf(LedgerRow turn) {
        return turn.isForgotten()
                ? 0
                : turn.content().replace(Redactor.MARK, "").length();
    }

    /** Learns of a row, and of what is to be left of it. The order of the rows does not matter. */
    public void add(LedgerRow row, LedgerRow remains) {
        switch (row.table()) {
            case TURN_RECORDS -> {
                if (remains.isForgotten() || remains.content().contains(Redactor.MARK)) {
                    // An outline stands for whichever revision the writer read.
                    long revision = row.isOutline() ? Long.MAX_VALUE : row.number("revision");
                    remnants.computeIfAbsent(row.recordKey().orElseThrow(), _ -> new ArrayList<>())
                            .add(new Remnant(revision, lengthOf(remains)));
                }
            }
            case CALL_RECORDS, RESULT_RECORDS -> {
                // One that is forgotten whole loses ordinary lines too, which other sessions may have written.
                if (row.lineHashes().length > remains.lineHashes().length && !remains.isForgotten()) {
                    secretLines.addAll(row.linesLostIn(remains));
                }
            }
            case NOTE_CALLS -> {
                if (remains.isForgotten()) {
                    forgottenCalls.add(row.owner());
                }
            }
            case NOTE_CITATIONS -> {
                // It may be all that is left of its turn. One that goes whole is of a note that was dropped or erased.
                if (!remains.isForgotten() && !remains.isSameAs(row)) {
                    citationsWithSecrets.add(row);
                }
            }
            case NOTE_SOURCES -> sources.add(row);
            case NOTE_RECORDS -> callsByNote.put(row.recordKey().orElseThrow(), row.owner());
            case NOTE_LINES -> anchors.add(row);
            default -> {}
        }
    }

    /** What is left of any row, after all that was added. */
    public UnaryOperator<LedgerRow> remains() {
        Set<UUID> erased = erasedCalls();
        return row -> row.table().isOfNotes() && erased.contains(callOf(row)) ? row.forgotten() : row;
    }

    private UUID callOf(LedgerRow row) {
        return row.get("note_key") instanceof UUID note ? callsByNote.getOrDefault(note, note) : row.owner();
    }

    private Set<UUID> erasedCalls() {
        Deque<UUID> open = new ArrayDeque<>(forgottenCalls);
        Map<UUID, List<UUID>> readers = new HashMap<>();
        for (LedgerRow source : sources) {
            if (source.get("revision") == null) {
                readers.computeIfAbsent(source.sourceKey(), _ -> new ArrayList<>())
                        .add(source.owner());
            } else if (remnants.getOrDefault(source.sourceKey(), List.of()).stream()
                    .anyMatch(turn -> turn.lacksSomeOf(source))) {
                open.add(source.owner());
            }
        }
        anchors.stream()
                .filter(anchor -> Arrays.stream(anchor.lineHashes()).anyMatch(secretLines::contains))
                .forEach(anchor -> open.add(callOf(anchor)));
        citationsWithSecrets.forEach(citation -> open.add(callOf(citation)));
        Set<UUID> erased = new HashSet<>();
        while (!open.isEmpty()) {
            UUID call = open.remove();
            if (erased.add(call)) {
                open.addAll(readers.getOrDefault(call, List.of()));
            }
        }
        return erased;
    }

    /**
     * Passes each of a ledger's rows that the rule erases, with what is left of it. Add the rows that change first.
     * It reads all notes, so it is for work that rewrites the ledger or a copy anyway.
     */
    void applyTo(Ledger ledger, BiConsumer<SealedRow, LedgerRow> erased) {
        List<SealedRow> stored = NoteRows.TABLES.stream()
                .flatMap(table -> SealedRows.all(ledger, table).stream())
                .toList();
        stored.forEach(row -> add(row.record(), row.record()));
        UnaryOperator<LedgerRow> remains = remains();
        for (SealedRow row : stored) {
            LedgerRow left = remains.apply(row.record());
            if (!left.isSameAs(row.record())) {
                erased.accept(row, left);
            }
        }
    }

    /** The rows of a ledger by which some new rows are judged: the turns, calls and notes that those name. */
    static List<LedgerRow> namedBy(List<LedgerRow> rows, Ledger ledger) {
        Set<UUID> keys = new HashSet<>();
        for (LedgerRow row : rows) {
            if (row.table().isOfNotes()) {
                keys.add(row.table() == Table.NOTE_SOURCES ? row.sourceKey() : row.owner());
            }
        }
        List<SealedRow> named = new ArrayList<>(SealedRows.withKeys(ledger, Table.NOTE_RECORDS, keys));
        named.forEach(note -> keys.add(note.record().owner()));
        named.addAll(SealedRows.withKeys(ledger, Table.NOTE_CALLS, keys));
        named.addAll(SealedRows.withKeys(ledger, Table.TURN_RECORDS, keys));
        return named.stream().map(SealedRow::record).toList();
    }
}
