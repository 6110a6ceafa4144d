package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.Redactor;
import rekal.capture.store.Store;

/**
 * Takes text out of stored rows. DuckDB leaves what is deleted in its free pages, so the ledger is copied to a new file that
 * never sees the text. Each row keeps its hash; a new salt and a row of {@code erasures} seal what is left of it.
 */
public final class Erasure {
    private final Map<SealedRow.Place, SealedRow> rows = new LinkedHashMap<>();
    private final Map<SealedRow.Place, SealedRow> originals = new LinkedHashMap<>();
    private final List<FileState> cursors = new ArrayList<>();

    /** The rows that go only because their writer had read the others. */
    private final Set<SealedRow.Place> ofNotes = new HashSet<>();

    /** The keys of forgotten calls that had nothing left to lose here. A transcript may still have what expired of them. */
    private final Set<UUID> bareCalls = new HashSet<>();

    /** By place, what a turn would have lost, had it not expired. */
    private final Map<SealedRow.Place, LedgerRow> beforeExpiry = new HashMap<>();

    /** Has a row become another, if that differs. */
    public void replace(SealedRow row, LedgerRow remains) {
        if (!remains.isSameAs(row.record())) {
            originals.put(row.place(), row);
            rows.put(row.place(), new SealedRow(remains, row.batch(), row.seq(), Batch.salts(1)[0], row.hash()));
        }
    }

    /** Has a row lose all of the conversation. */
    public void forget(SealedRow row) {
        replace(row, row.record().forgotten());
        if (row.record().table() == Table.CALL_RECORDS && row.record().isForgotten()) {
            row.record().recordKey().ifPresent(bareCalls::add);
        }
    }

    /**
     * Has a row lose its talk, and keeps the notes. {@code remains} is the row without what was forgotten in another clone. The notes
     * that read such text go now, since nothing will tell afterwards that they did.
     */
    public void expire(SealedRow row, LedgerRow remains) {
        replace(row, remains.expired());
        if (!remains.isSameAs(row.record())) {
            beforeExpiry.put(row.place(), remains);
        }
    }

    /** A reader's cursor can hold prompts that wait their turn. */
    public void replace(FileState state, UnaryOperator<String> change) {
        replaceCursor(state, state.position().cursor().mapTexts(change));
    }

    public void replaceCursor(FileState state, Json cursor) {
        if (!cursor.toString().equals(state.position().cursor().toString())) {
            cursors.add(new FileState(state.path(), state.position().withCursor(cursor), state.family()));
        }
    }

    /** Adds the notes that go with the rows so far, by the rule of {@link NoteErasure}. */
    public Erasure withNotes(Ledger ledger) {
        if (!rows.isEmpty()) {
            NoteErasure notes = new NoteErasure();
            originals.forEach((place, row) -> notes.add(
                    row.record(),
                    beforeExpiry.getOrDefault(
                            place, requireNonNull(rows.get(place)).record())));
            notes.applyTo(ledger, (row, remains) -> {
                if (!rows.containsKey(row.place())) {
                    ofNotes.add(row.place());
                }
                replace(row, remains);
            });
        }
        return this;
    }

    public boolean isEmpty() {
        return rows.isEmpty() && cursors.isEmpty();
    }

    /** As they will be. */
    public List<LedgerRow> records() {
        return rows.values().stream().map(SealedRow::record).toList();
    }

    /** What each record with a key loses. {@code secretsIn} finds the pieces of a text that another clone's rules might not. */
    public List<ForgottenRecords.Loss> losses(Function<String, List<String>> secretsIn) {
        return Stream.concat(
                        originals.values().stream()
                                .filter(row -> row.record().recordKey().isPresent())
                                .map(row -> lossOf(
                                        row.record(),
                                        requireNonNull(rows.get(row.place())).record(),
                                        secretsIn)),
                        bareCalls.stream().map(key -> new ForgottenRecords.Loss(key, true, Set.of(), Set.of())))
                .toList();
    }

    private static ForgottenRecords.Loss lossOf(
            LedgerRow before, LedgerRow after, Function<String, List<String>> secretsIn) {
        UUID key = before.recordKey().orElseThrow();
        if (after.isForgotten()) {
            return new ForgottenRecords.Loss(key, true, Set.of(), Set.of());
        }
        Set<String> pieces = new HashSet<>();
        List<String> left = after.words();
        for (int at = 0; at < left.size(); at++) {
            String text = before.words().get(at);
            if (!text.equals(left.get(at))) {
                pieces.addAll(secretsIn.apply(text));
                cutOffEnd(text, left.get(at)).ifPresent(pieces::add);
            }
        }
        pieces.removeIf(piece -> piece.isEmpty() || piece.contains(Redactor.MARK));
        return new ForgottenRecords.Loss(key, false, pieces, before.linesLostIn(after));
    }

    /** A command or an error that was cut short may end in half a secret, which no rule knows. */
    private static Optional<String> cutOffEnd(String text, String left) {
        int kept = left.length() - Redactor.MARK.length();
        return left.endsWith(Redactor.MARK) && text.regionMatches(0, left, 0, kept)
                ? Optional.of(text.substring(kept))
                : Optional.empty();
    }

    /** The ids of the sessions that lose text. One that only loses notes with another's turns is not among them. */
    public Set<String> sessions() {
        return rows.values().stream()
                .filter(row -> !ofNotes.contains(row.place()))
                .map(row -> row.record().sessionId())
                .filter(id -> !id.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Replaces the ledger in one step, always {@link #withNotes with the notes}. Hold the store's lock, with the ledger closed. */
    public void apply(Store store) {
        try (Ledger ledger = Ledger.forReading(store)) {
            withNotes(ledger);
        }
        LedgerFile.foldLog(store);
        LedgerFile.replaceWithNew(store, copy -> {
            copy.reading(store.ledger(), () -> fill(copy, "old"));
            seal(copy);
            return true;
        });
    }

    private void fill(Ledger copy, String old) {
        for (String table : List.of("ledger_info", "batches")) {
            copy.execute("INSERT INTO " + table + " FROM " + old + "." + table);
        }
        copy.execute(
                "INSERT INTO checkpoint_state FROM " + old + ".checkpoint_state WHERE file_path NOT IN " + Sql.LIST,
                Sql.list(cursors.stream().map(FileState::path).toList()));
        String places = Sql.list(rows.keySet().stream()
                .map(place -> place.batch() + "/" + place.seq())
                .toList());
        for (Table table : Table.values()) {
            copy.execute(
                    "INSERT INTO " + table.label() + " FROM " + old + "." + table.label()
                            + " WHERE concat(batch, '/', seq) NOT IN " + Sql.LIST,
                    places);
            copy.trim();
        }
        SealedRows.append(copy, List.copyOf(rows.values()));
        for (Table table : Table.values()) {
            String count = "SELECT count(*) FROM ";
            if (copy.number(count + table.label()) != copy.number(count + old + "." + table.label())) {
                throw new RekalException("the ledger's copy differs in " + table.label()
                        + ", so nothing was changed. Run 'rekal verify'.");
            }
        }
    }

    private void seal(Ledger copy) {
        Batch batch = new Batch();
        // A row that was tampered with must go on failing.
        Map<SealedRow.Place, String> before = remains(copy);
        Set<SealedRow.Place> unsound = originals.values().stream()
                .filter(row -> !row.isSound(before))
                .map(SealedRow::place)
                .collect(Collectors.toSet());
        rows.values()
                .forEach(row -> batch.add(NewRows.erasure(
                        row,
                        unsound.contains(row.place()) ? null : HexFormat.of().formatHex(row.presentHash()))));
        cursors.forEach(batch::put);
        batch.commit(copy, "forget", Instant.now());
    }

    /** For each row that has lost text, the hash of what is left. */
    public static Map<SealedRow.Place, String> remains(Ledger ledger) {
        return remains(SealedRows.all(ledger, Table.ERASURES));
    }

    /** The same from the rows of {@code erasures}, oldest first. */
    public static Map<SealedRow.Place, String> remains(List<SealedRow> erasures) {
        Map<SealedRow.Place, String> remains = new HashMap<>();
        for (SealedRow row : erasures) {
            remains.put(
                    new SealedRow.Place(
                            row.record().number("row_batch"), row.record().number("row_seq")),
                    row.record().text("remains"));
        }
        return remains;
    }

    /** Whether any row has lost text after a batch. */
    public static boolean anySince(Ledger ledger, long batch) {
        return ledger.number("SELECT count(*) FROM erasures WHERE batch > ?", batch) > 0;
    }

    /** When a record last lost text in this ledger. */
    public static Optional<Instant> lastTimeOf(Ledger ledger, UUID key) {
        return Receipt.timeOfLast(ledger, "SELECT batch FROM erasures WHERE record_key IN " + Sql.amongKeys(List.of(key)));
    }

    /** Those of some keys whose records have lost text. */
    public static Set<UUID> recordKeys(Ledger ledger, Collection<UUID> keys) {
        return Set.copyOf(ledger.select(
                "SELECT record_key FROM erasures WHERE record_key IN " + Sql.amongKeys(keys), row -> row.key(1)));
    }

    /** The keys of the records that have lost text. */
    public static Set<UUID> recordKeys(Ledger ledger) {
        return Set.copyOf(
                ledger.select("SELECT record_key FROM erasures WHERE record_key IS NOT NULL", row -> row.key(1)));
    }
}
