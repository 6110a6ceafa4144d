package rekal.capture.ledger;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;
import rekal.capture.store.Store;

/**
 * All that a user has forgotten on this machine, in any clone, at one moment. Transcripts, backups and teammates' packs
 * outlast a {@code forget}, so every row that enters a ledger passes through this. Immutable.
 */
public final class ForgottenHere {
    private final ForgottenRecords.Known records;
    private final UnaryOperator<String> withoutSecrets;

    private ForgottenHere(ForgottenRecords.Known records, UnaryOperator<String> withoutSecrets) {
        this.records = records;
        this.withoutSecrets = withoutSecrets;
    }

    public static ForgottenHere of(Repository repository) {
        return of(Store.of(repository), List.of(repository.environment().home()));
    }

    /** For the users with these home folders. */
    public static ForgottenHere of(Store store, List<Path> homes) {
        return new ForgottenHere(ForgottenRecords.read(homes), ForgottenSecrets.remover(store, homes));
    }

    /**
     * What is left of some rows, in their order. A result is known by its call and a title by its session's turns, so
     * give a session's rows together where that is possible.
     */
    public List<LedgerRow> remainsOf(List<LedgerRow> rows) {
        return withoutRecords(rows).stream()
                .map(row -> row.mapWords(withoutSecrets))
                .toList();
    }

    /** Whether any of some rows has text that was forgotten. */
    public boolean changesAnyOf(List<LedgerRow> rows) {
        List<LedgerRow> remains = remainsOf(rows);
        return IntStream.range(0, rows.size()).anyMatch(at -> !remains.get(at).isSameAs(rows.get(at)));
    }

    /** As {@link #remainsOf(List)}, for rows that are redacted already, and are about to join a ledger, which may have their calls and turns. */
    public List<LedgerRow> remainsOf(List<LedgerRow> rows, Ledger ledger) {
        List<LedgerRow> remains = withoutRecords(rows, ledger);
        if (rows.stream().noneMatch(row -> row.table().isOfNotes())) {
            return remains;
        }
        NoteErasure notes = new NoteErasure();
        IntStream.range(0, rows.size()).forEach(at -> notes.add(rows.get(at), remains.get(at)));
        List<LedgerRow> named = NoteErasure.namedBy(rows, ledger);
        List<LedgerRow> left = remainsOf(named);
        IntStream.range(0, named.size()).forEach(at -> notes.add(named.get(at), left.get(at)));
        return remains.stream().map(notes.remains()).toList();
    }

    private List<LedgerRow> withoutRecords(List<LedgerRow> rows, Ledger ledger) {
        if (records.isEmpty()) {
            return rows;
        }
        Set<String> sessions = rows.stream()
                .filter(row -> row.table() == Table.RESULT_RECORDS)
                .map(LedgerRow::sessionId)
                .collect(Collectors.toSet());
        Stream<LedgerRow> calls = SealedRows.where(
                        ledger,
                        Table.CALL_RECORDS,
                        "cmd_prefix IS NULL AND path IS NULL AND session_id IN " + Sql.among(sessions))
                .stream()
                .map(SealedRow::record);
        return withoutRecords(Stream.concat(rows.stream(), calls).toList()).subList(0, rows.size());
    }

    /** By place, what is to be left of the stored rows that have text which was forgotten. Secrets are the redactor's to find. */
    public Map<SealedRow.Place, LedgerRow> remainsIn(Ledger ledger) {
        Map<SealedRow.Place, LedgerRow> changed = new HashMap<>();
        NoteErasure notes = new NoteErasure();
        SealedRows.bySession(ledger, sessionsWithLosses(ledger), stored -> {
            List<LedgerRow> remains =
                    withoutRecords(stored.stream().map(SealedRow::record).toList());
            for (int at = 0; at < stored.size(); at++) {
                if (!remains.get(at).isSameAs(stored.get(at).record())) {
                    changed.put(stored.get(at).place(), remains.get(at));
                    notes.add(stored.get(at).record(), remains.get(at));
                }
            }
        });
        if (!changed.isEmpty()) {
            notes.applyTo(ledger, (row, remains) -> changed.put(row.place(), remains));
        }
        return changed;
    }

    /** Tells the rows of a ledger that still have text which the user has forgotten in another clone. */
    public Predicate<LedgerRow> inAnotherClone(Ledger ledger) {
        Set<UUID> erasedHere = Erasure.recordKeys(ledger);
        return row -> lostAll(row)
                ? !row.content().equals(Redactor.FORGOTTEN)
                : lostText(row) && !erasedHere.contains(row.recordKey().orElseThrow()) && !cameWithoutTheText(row);
    }

    /** A row that was stored after the {@code forget} has a mark where the text was, unless it lost only line hashes or has expired. */
    private boolean cameWithoutTheText(LedgerRow row) {
        String said = row.content() + row.command();
        return (said.isEmpty() || said.contains(Redactor.MARK) || row.isExpired() || row.isOutline())
                && withoutPieces(row).isSameAs(row);
    }

    private Set<String> sessionsWithLosses(Ledger ledger) {
        Set<String> sessions = new HashSet<>();
        for (Table table : records.isEmpty() ? List.<Table>of() : Table.of(ledger)) {
            if (table.indexOf("record_key") >= 0 && table.sessionColumn().isPresent()) {
                ledger.forEach("SELECT session_id, record_key FROM " + table.label(), row -> {
                    if (row.value(2) instanceof UUID key && records.lostText(key)) {
                        sessions.add(row.text(1));
                    }
                });
            }
        }
        return sessions;
    }

    private List<LedgerRow> withoutRecords(List<LedgerRow> rows) {
        if (records.isEmpty()) {
            return rows;
        }
        Set<String> turns = rows.stream()
                .filter(row -> row.table() == Table.TURN_RECORDS && lostAll(row))
                .map(ForgottenHere::turnOf)
                .collect(Collectors.toSet());
        // Release 0.1.0 listed the calls of a forgotten turn only as having lost some text.
        List<LedgerRow> left =
                DerivedRows.forget(rows, row -> lostAll(row) || (turns.contains(turnOf(row)) && lostText(row)));
        Map<String, Map<String, String>> changedTurns = new HashMap<>();
        List<LedgerRow> remains = new ArrayList<>();
        for (LedgerRow row : left) {
            remains.add(lostAll(row) ? row.forgotten() : withoutPieces(row));
            if (!row.content().equals(remains.getLast().content())) {
                changedTurns
                        .computeIfAbsent(row.sessionId(), _ -> new HashMap<>())
                        .put(row.content(), remains.getLast().content());
            }
        }
        remains.replaceAll(row -> row.table() == Table.TITLE_RECORDS
                ? row.withTitle(Titles.following(row.title(), changedTurns.getOrDefault(row.sessionId(), Map.of())))
                : row);
        return remains;
    }

    private LedgerRow withoutPieces(LedgerRow row) {
        return row.recordKey()
                .filter(records::lostText)
                .map(key -> row.mapWords(text -> records.withoutPieces(key, text))
                        .withoutLines(Arrays.stream(row.lineHashes())
                                .filter(line -> records.lostLine(key, line))
                                .boxed()
                                .collect(Collectors.toSet())))
                .orElse(row);
    }

    /** Whether all the text of a row's record was forgotten. */
    public boolean lostAll(LedgerRow row) {
        return row.recordKey().filter(records::lostAll).isPresent();
    }

    public boolean lostAll(UUID recordKey) {
        return records.lostAll(recordKey);
    }

    /** Whether any of it was. */
    public boolean lostText(LedgerRow row) {
        return row.recordKey().filter(records::lostText).isPresent();
    }

    public boolean lostText(UUID recordKey) {
        return records.lostText(recordKey);
    }

    private static String turnOf(LedgerRow row) {
        return row.sessionId() + " " + row.turnIndex();
    }
}
