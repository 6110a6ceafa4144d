package rekal.engine.backup;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Imported;
import rekal.capture.json.Json;
import rekal.capture.json.JsonStream;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Reassembly;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.RecordCodec;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.reader.ImportBytes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.integrity.Purge;
import rekal.engine.merge.Merger;

/** A whole ledger as JSON Lines: a schema, each receipt followed by its rows with their seals, and an end. */
public final class Archive {
    private static final String SCHEMA = "rekal.export";
    private static final String IMPORT_FORMAT = "rekal-export";
    private static final String RECEIPTS = "batches";
    private static final int HEAD_BYTES = 256;

    private record Header(String schema, int format, String cloneId, Instant createdAt, Map<String, Object> tables) {}

    private final ImportBytes content;
    private final Receipt.Origin origin;

    public static void write(Ledger ledger, Consumer<String> lines) {
        Receipt.Origin origin = Receipt.Origin.of(ledger).getFirst();
        Map<String, Object> tables = new LinkedHashMap<>();
        for (Table table : Table.values()) {
            tables.put(
                    table.label(),
                    table.columns().stream()
                            .map(column -> column.name() + " " + column.type())
                            .toList());
        }
        Instant created = RecordCodec.time(origin.micros());
        lines.accept(JsonText.write(new Header(SCHEMA, Ledger.FORMAT, origin.cloneId(), created, tables)));
        List<Receipt> receipts = Receipt.all(ledger);
        SealedRows.byBatch(ledger, receipts, (receipt, rows) -> {
            lines.accept(JsonText.write(Json.object(
                    "table",
                    RECEIPTS,
                    "batch",
                    receipt.batch(),
                    "clone_id",
                    receipt.cloneId(),
                    "number",
                    receipt.number(),
                    "kind",
                    receipt.kind(),
                    "ts",
                    RecordCodec.time(receipt.micros()),
                    "time_ns",
                    receipt.nanos(),
                    "git_sha",
                    receipt.commit(),
                    "row_count",
                    receipt.rows(),
                    "previous",
                    receipt.previous(),
                    "receipt",
                    receipt.hash())));
            for (SealedRow row : rows) {
                Map<String, @Nullable Object> record = RecordCodec.write(row.record());
                record.putAll(
                        Json.object("salt", row.salt(), "hash", HexFormat.of().formatHex(row.hash())));
                lines.accept(JsonText.write(record));
            }
        });
        lines.accept(JsonText.write(Json.object("end", true, "batches", receipts.size())));
    }

    /** Whether some content starts like an export. */
    public static boolean startsWith(ImportBytes content) throws IOException {
        try (InputStream input = content.open()) {
            return JsonStream.opensWith(input.readNBytes(HEAD_BYTES), "schema", SCHEMA);
        }
    }

    public Archive(ImportBytes content) throws IOException {
        this.content = content;
        try (JsonStream lines = open()) {
            Json header = next(lines);
            RecordCodec.requireFormat(header, SCHEMA, Ledger.FORMAT);
            origin = checked(
                    lines,
                    () -> new Receipt.Origin(header.text("clone_id"), RecordCodec.micros(header.get("created_at"))));
        }
    }

    private JsonStream open() throws IOException {
        return new JsonStream(new BoundedLines(content.open()));
    }

    /**
     * An empty ledger becomes the archive's, receipts and all, unless that would bring back what the user has forgotten.
     * Any other ledger gets the rows that it lacks.
     */
    public Imported importInto(Repository repository) {
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            boolean restores;
            try (Ledger ledger = Ledger.forWriting(store)) {
                restores = ledger.lastBatch() == 0 && !holdsAnyOf(ForgottenHere.of(repository));
            }
            return restores ? restore(repository) : merge(repository);
        }
    }

    /** Whether it has text that has been forgotten since. */
    private boolean holdsAnyOf(ForgottenHere forgotten) {
        AtomicBoolean holds = new AtomicBoolean();
        forEach((_, stored) -> {
            if (forgotten.changesAnyOf(stored.stream().map(SealedRow::record).toList())) {
                holds.set(true);
            }
        });
        return holds.get();
    }

    private Imported restore(Repository repository) {
        Store store = Store.of(repository);
        Reassembly.run(store, origin, this::forEach).stream().findFirst().ifPresent(problem -> {
            throw new BadInput("it was changed after it was written: " + problem.replaceFirst("\\.$", ""));
        });
        try (Ledger ledger = Ledger.forReading(store)) {
            new ChainHead(repository).advance(ledger);
            LedgerCounts counts = new LedgerCounts(ledger);
            return new Imported(IMPORT_FORMAT, (int) counts.sessions(), counts.distinctTurns(), 0);
        }
    }

    private Imported merge(Repository repository) {
        Merger merger;
        Erasure erasure;
        try (Ledger ledger = Ledger.forWriting(Store.of(repository))) {
            merger = new Merger(ledger, repository);
            erasure = addRows(merger);
            new ChainHead(repository).advance(ledger);
        }
        if (!erasure.isEmpty()) {
            Purge.run(repository, erasure, Progress.NONE);
        }
        return new Imported(IMPORT_FORMAT, merger.sessions(), merger.turns(), 0);
    }

    /**
     * Adds nothing unless every hash is right. The rows get new seals, and what came from teammates stays theirs.
     * Returns what the archive has forgotten and the ledger has not.
     */
    private Erasure addRows(Merger merger) {
        List<SealedRow> erasures = new ArrayList<>();
        forEach((_, rows) -> rows.stream()
                .filter(row -> row.record().table() == Table.ERASURES)
                .forEach(erasures::add));
        Map<SealedRow.Place, String> remains = Erasure.remains(erasures);
        forEach((receipt, rows) -> {
            if (!receipt.equals(receipt.over(rows)) || !rows.stream().allMatch(row -> row.isSound(remains))) {
                throw new BadInput("it was changed after it was written, in batch " + receipt.batch());
            }
        });
        List<LedgerRow> erased = new ArrayList<>();
        forEach((receipt, all) -> {
            boolean shared = receipt.kind().equals("sync");
            List<SealedRow> rows = all.stream()
                    .filter(row -> row.record().table() != Table.ERASURES)
                    .toList();
            List<LedgerRow> merged = merger.merge(
                    rows.stream().map(SealedRow::record).toList(),
                    shared ? new Batch().from(receipt.cloneId(), receipt.number()) : new Batch().at(receipt.commit()),
                    shared ? "sync" : "merge");
            IntStream.range(0, rows.size())
                    .filter(at -> remains.containsKey(rows.get(at).place()))
                    .mapToObj(merged::get)
                    .forEach(erased::add);
        });
        Erasure erasure = new Erasure();
        merger.retract(erased, SealedRows.Origin.ANY, erasure);
        return erasure;
    }

    /** Reads it from its start, with one batch in memory at a time. */
    private void forEach(BiConsumer<Receipt, List<SealedRow>> reader) {
        try (JsonStream lines = open()) {
            next(lines);
            readBatches(lines, reader);
        } catch (IOException cause) {
            throw new BadInput(RekalException.reason(cause), cause);
        }
    }

    private static void readBatches(JsonStream lines, BiConsumer<Receipt, List<SealedRow>> reader) throws IOException {
        long batches = 0;
        Json record = next(lines);
        for (; !record.get("end").isTrue(); record = next(lines), batches++) {
            Receipt receipt = receipt(lines, record);
            List<SealedRow> rows = new ArrayList<>();
            while (rows.size() < receipt.rows()) {
                Json row = next(lines);
                rows.add(checked(
                        lines,
                        () -> new SealedRow(
                                RecordCodec.read(row),
                                receipt.batch(),
                                rows.size(),
                                UUID.fromString(row.text("salt")),
                                HexFormat.of().parseHex(row.text("hash")))));
            }
            reader.accept(receipt, rows);
        }
        if (batches != record.number("batches")) {
            throw new BadInput("it has " + batches + " batches of " + record.number("batches"));
        }
    }

    private static Receipt receipt(JsonStream lines, Json record) {
        return checked(lines, () -> {
            if (!record.text("table").equals(RECEIPTS)) {
                throw new BadInput("a receipt should stand here");
            }
            return new Receipt(
                    record.number("batch"),
                    record.text("clone_id"),
                    record.number("number"),
                    record.text("kind"),
                    RecordCodec.micros(record.get("ts")),
                    record.number("time_ns"),
                    record.textOrNull("git_sha"),
                    record.number("row_count"),
                    record.text("previous"),
                    record.text("receipt"));
        });
    }

    private static <T> T checked(JsonStream lines, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInput | IllegalArgumentException | DateTimeParseException wrong) {
            throw new BadInput("line " + lines.line() + " is damaged: " + wrong.getMessage(), wrong);
        }
    }

    private static Json next(JsonStream lines) throws IOException {
        return lines.next().orElseThrow(() -> new BadInput("it is cut short after line " + lines.line()));
    }
}
