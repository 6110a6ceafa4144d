package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Progress;

/** Recomputes every hash of a ledger and walks its chain. */
public final class Audit {
    private static final int MAX_PROBLEMS = 20;

    /** What must occur once. The tables have no keys that would see to it. */
    private static final Map<Table, String> UNIQUE = new EnumMap<>(Map.of(
            Table.SESSION_RECORDS, "source, parent_native_id, native_id",
            Table.TURN_RECORDS, "record_key, revision",
            Table.CALL_RECORDS, "record_key",
            Table.CHECKPOINTS, "id"));

    private final Ledger ledger;
    private final Map<SealedRow.Place, String> remains;
    private final List<String> problems = new ArrayList<>();
    private String previous = "";
    private long last;

    private Audit(Ledger ledger) {
        this.ledger = ledger;
        remains = Erasure.remains(ledger);
    }

    /** The first few problems, oldest batch first. */
    public static List<String> of(Ledger ledger, Progress progress) {
        return Stream.concat(ofRows(ledger, progress).stream(), ofViews(ledger).stream())
                .limit(MAX_PROBLEMS)
                .toList();
    }

    static List<String> ofRows(Ledger ledger, Progress progress) {
        Audit audit = new Audit(ledger);
        List<Receipt.Origin> origins = Receipt.Origin.of(ledger);
        if (origins.size() == 1) {
            audit.previous = origins.getFirst().hash();
        } else {
            audit.problems.add("ledger_info was changed: it should have one row, with a format.");
        }
        List<Receipt> receipts = Receipt.all(ledger);
        AtomicInteger done = new AtomicInteger();
        SealedRows.byBatch(ledger, receipts, (receipt, rows) -> {
            audit.check(receipt, rows);
            progress.report("Verifying", done.incrementAndGet(), receipts.size());
        });
        audit.checkStrays();
        return audit.problems;
    }

    private void check(Receipt receipt, List<SealedRow> rows) {
        List<String> found = new ArrayList<>();
        if (receipt.batch() != last + 1) {
            found.add(
                    receipt.batch() <= last
                            ? "its receipt was inserted or renumbered"
                            : "the receipt of batch " + (last + 1) + " before it is missing");
        }

        BitSet present = new BitSet();
        for (SealedRow row : rows) {
            if (!row.isSound(remains)) {
                found.add(name(row) + " was changed, moved or inserted");
            } else if (row.seq() < 0 || row.seq() >= receipt.rows() || present.get(row.seq())) {
                found.add(name(row) + " was inserted");
            }
            present.set(Math.clamp(row.seq(), 0, rows.size()));
        }
        if (present.nextClearBit(0) < receipt.rows()) {
            found.add("row " + present.nextClearBit(0) + " is missing");
        }
        if (found.isEmpty() && !receipt.equals(receipt.over(rows))) {
            found.add("its receipt in batches, or the hash of a row, was changed");
        }
        if (found.isEmpty() && !receipt.previous().equals(previous)) {
            found.add(
                    last == 0
                            ? "its receipt does not follow from ledger_info"
                            : "its receipt does not follow that of batch " + last);
        }
        found.stream().limit(MAX_PROBLEMS).forEach(problem -> problems.add(name(receipt, rows) + ": " + problem + "."));
        previous = receipt.hash();
        last = receipt.batch();
    }

    private void checkStrays() {
        for (Table table : Table.of(ledger)) {
            SealedRows.where(
                            ledger,
                            table,
                            "batch IS NULL OR batch NOT IN (SELECT batch FROM batches WHERE batch IS NOT NULL)")
                    .stream()
                    .limit(1)
                    .forEach(row -> problems.add("batch " + row.batch() + ": " + name(row) + " has no receipt."));
        }
        UNIQUE.forEach((table, key) -> ledger.forEach(
                "SELECT min(id), max(batch) FROM " + table.label() + " GROUP BY " + key
                        + " HAVING count(*) > 1 LIMIT 1",
                row -> problems.add(
                        "batch " + row.number(2) + ": " + table.label() + " has " + row.text(1) + " twice.")));
    }

    /** No receipt covers a view, and one that was changed could hide rows or make some up. */
    private static List<String> ofViews(Ledger ledger) {
        if (Schema.EARLIER_VIEWS_HASHES.contains(Schema.CURRENT.viewsHashOf(ledger))) {
            return List.of();
        }
        Map<String, String> found = Schema.viewsOf(ledger);
        // On a read-only disk, an earlier format is read as it is.
        List<String> later = Schema.CURRENT.namesAddedAfter(ledger.format());
        try (Ledger fresh = Schema.blankLedger()) {
            return Schema.viewsOf(fresh).entrySet().stream()
                    .filter(view -> !later.contains(view.getKey()))
                    .filter(view -> !view.getValue().equals(found.get(view.getKey())))
                    .map(
                            view -> "the view " + view.getKey()
                                    + " was changed or dropped. rekal goes by its own, and 'rekal init' restores it for other programs.")
                    .toList();
        }
    }

    private static String name(Receipt receipt, List<SealedRow> rows) {
        String commit = receipt.commit();
        return "batch " + receipt.batch() + " ("
                + rows.stream()
                        .map(SealedRow::record)
                        .filter(record -> record.table() == Table.CHECKPOINTS)
                        .findFirst()
                        .map(record -> "checkpoint " + record.text("id"))
                        .orElse(receipt.kind())
                + (commit == null ? "" : ", commit " + commit.substring(0, Math.min(commit.length(), 12))) + ")";
    }

    private static String name(SealedRow row) {
        LedgerRow record = row.record();
        return "row " + row.seq() + " ("
                + Stream.of(
                                record.table().label() + (record.get("id") == null ? "" : " " + record.text("id")),
                                record.get("session_id") == null ? "" : "session " + Ulid.shorten(record.sessionId()),
                                record.get("turn_index") == null ? "" : "turn " + record.number("turn_index"))
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(", "))
                + ")";
    }
}
