package rekal.capture.exchange;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Reassembly;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.Rows;
import rekal.capture.ledger.Sealed;
import rekal.capture.ledger.Table;
import rekal.capture.reader.Content;
import rekal.capture.store.Store;

/** A whole ledger as JSON Lines: a schema, each receipt followed by its rows with their seals, and an end. */
public final class Archive {
    public static final int FORMAT = 1;

    private static final String SCHEMA = "rekal.export";
    private static final String RECEIPTS = "batches";
    private static final int HEAD_BYTES = 64;

    private final Content content;
    private final Receipt.Origin origin;
    private BufferedReader lines = new BufferedReader(Reader.nullReader());
    private int line;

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
        lines.accept(JsonText.write(Json.object(
                "schema",
                SCHEMA,
                "format",
                FORMAT,
                "clone_id",
                origin.cloneId(),
                "created_at",
                RecordCodec.time(origin.micros()),
                "tables",
                tables)));
        List<Receipt> receipts = Receipt.all(ledger);
        Rows.byBatch(ledger, receipts, (receipt, rows) -> {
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
            for (Sealed row : rows) {
                Map<String, @Nullable Object> record = RecordCodec.write(row.fact());
                record.putAll(
                        Json.object("salt", row.salt(), "hash", HexFormat.of().formatHex(row.hash())));
                lines.accept(JsonText.write(record));
            }
        });
        lines.accept(JsonText.write(Json.object("end", true, "batches", receipts.size())));
    }

    /** Whether some content starts like an export. */
    public static boolean startsWith(Content content) throws IOException {
        try (InputStream input = content.open()) {
            return new String(input.readNBytes(HEAD_BYTES), ISO_8859_1)
                    .replace("\0", "")
                    .replace(" ", "")
                    .contains("{\"schema\":\"" + SCHEMA + "\"");
        }
    }

    public Archive(Content content) throws IOException {
        this.content = content;
        try (Reader _ = restart()) {
            Json header = next();
            RecordCodec.requireFormat(header, SCHEMA, FORMAT);
            origin = checked(
                    () -> new Receipt.Origin(header.text("clone_id"), RecordCodec.micros(header.get("created_at"))));
        }
    }

    private Reader restart() throws IOException {
        BufferedInputStream input = content.open();
        line = 0;
        input.mark(2);
        int first = input.read();
        int second = input.read();
        input.reset();
        // A shell on Windows saves output as UTF-16.
        lines = new BufferedReader(new InputStreamReader(
                new BoundedLines(input),
                first >= 0xFE
                        ? StandardCharsets.UTF_16
                        : first == 0 ? StandardCharsets.UTF_16BE : second == 0 ? StandardCharsets.UTF_16LE : UTF_8));
        return lines;
    }

    /** Replaces an empty ledger with the export's, if every hash is right. Hold the store's lock. */
    public void restore(Store store) {
        Reassembly.run(store, origin, this::forEach).stream().findFirst().ifPresent(problem -> {
            throw new BadInput("it was changed after it was written: " + problem.replaceFirst("\\.$", ""));
        });
    }

    /** Adds what a ledger lacks, if every hash is right. The rows get new seals, and what came from teammates stays theirs. Returns what the export has forgotten and the ledger has not. */
    public Erasure merge(Merger merger) {
        List<Sealed> erasures = new ArrayList<>();
        forEach((_, rows) -> rows.stream()
                .filter(row -> row.fact().table() == Table.ERASURES)
                .forEach(erasures::add));
        Map<Sealed.Place, String> remains = Erasure.remains(erasures);
        forEach((receipt, rows) -> {
            if (!receipt.equals(receipt.over(rows)) || !rows.stream().allMatch(row -> row.isSound(remains))) {
                throw new BadInput("it was changed after it was written, in batch " + receipt.batch());
            }
        });
        List<Fact> erased = new ArrayList<>();
        forEach((receipt, all) -> {
            boolean shared = receipt.kind().equals("sync");
            List<Sealed> rows = all.stream()
                    .filter(row -> row.fact().table() != Table.ERASURES)
                    .toList();
            List<Fact> merged = merger.merge(
                    rows.stream().map(Sealed::fact).toList(),
                    shared ? new Batch().from(receipt.cloneId(), receipt.number()) : new Batch().at(receipt.commit()),
                    shared ? "sync" : "merge");
            IntStream.range(0, rows.size())
                    .filter(at -> remains.containsKey(rows.get(at).place()))
                    .mapToObj(merged::get)
                    .forEach(erased::add);
        });
        Erasure erasure = new Erasure();
        merger.retract(erased, false, erasure);
        return erasure;
    }

    /** Reads it from its start, with one batch in memory at a time. */
    private void forEach(BiConsumer<Receipt, List<Sealed>> reader) {
        try (Reader _ = restart()) {
            next();
            readBatches(reader);
        } catch (IOException cause) {
            throw new BadInput(RekalException.reason(cause), cause);
        }
    }

    private void readBatches(BiConsumer<Receipt, List<Sealed>> reader) {
        long batches = 0;
        Json record = next();
        for (; !record.get("end").isTrue(); record = next(), batches++) {
            Receipt receipt = receipt(record);
            List<Sealed> rows = new ArrayList<>();
            while (rows.size() < receipt.rows()) {
                Json row = next();
                rows.add(checked(() -> new Sealed(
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

    private Receipt receipt(Json record) {
        return checked(() -> {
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

    private <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInput | IllegalArgumentException | DateTimeParseException wrong) {
            throw new BadInput("line " + line + " is damaged: " + wrong.getMessage(), wrong);
        }
    }

    private Json next() {
        try {
            for (String text = lines.readLine(); text != null; text = lines.readLine()) {
                line++;
                if (!text.isBlank()) {
                    return JsonText.parse(line == 1 ? text.replace("\uFEFF", "") : text);
                }
            }
        } catch (IOException cause) {
            throw new BadInput(RekalException.reason(cause), cause);
        }
        throw new BadInput("it is cut short after line " + line);
    }
}
