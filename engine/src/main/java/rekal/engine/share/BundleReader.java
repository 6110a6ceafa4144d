package rekal.engine.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import rekal.capture.Limit;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Imported;
import rekal.capture.json.Json;
import rekal.capture.json.JsonStream;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Canonical;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.RecordCodec;
import rekal.capture.reader.ImportBytes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.merge.Merger;

/** Adds a {@link Bundle}'s sessions as a teammate's, with the checks that a sync applies to a pack. It takes nothing back. */
public record BundleReader(ImportBytes content) {
    private static final String IMPORT_FORMAT = "rekal-bundle";
    private static final int HEAD_BYTES = 256;
    private static final int LONGEST_HEADER = 1 << 16;

    /** Whether some content starts like a bundle. */
    public static boolean startsWith(ImportBytes content) throws IOException {
        try (InputStream input = content.open()) {
            return JsonStream.opensWith(input.readNBytes(HEAD_BYTES), "schema", Bundle.SCHEMA);
        }
    }

    /** Adds nothing unless every pack can be read. {@code warnings} hears of notes that are left out. */
    public Imported importInto(Repository repository, Consumer<String> warnings) throws IOException {
        forEach(pack -> {
            if (pack.unsoundCalls() > 0) {
                warnings.accept("left out some notes in pack " + pack.number() + ": they are not valid");
            }
        });
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive();
                Ledger ledger = Ledger.forWriting(store)) {
            Merger merger = new Merger(ledger, repository);
            forEach(pack -> merger.merge(
                    IncomingNotes.fitting(pack.records(), ledger),
                    new Batch().from(pack.cloneId(), pack.number()),
                    "sync"));
            new ChainHead(repository).advance(ledger);
            return new Imported(IMPORT_FORMAT, merger.changedSessions(), merger.turns(), 0);
        }
    }

    /** Reads it from its start, with one pack in memory at a time. */
    private void forEach(Consumer<Pack> reader) throws IOException {
        try (InputStream input = content.open()) {
            Json header = header(input);
            Tip tip = Tip.NONE;
            for (Json size : header.get("sizes").items()) {
                try {
                    byte[] bytes = read(input, size.number());
                    Pack pack = Pack.read(bytes);
                    pack.requireAfter(header.text("clone_id"), tip);
                    reader.accept(pack);
                    tip = new Tip("", pack.number(), Canonical.hex(bytes));
                } catch (BadInput bad) {
                    throw new BadInput("pack " + (tip.number() + 1) + ": " + bad.getMessage(), bad);
                }
            }
            if (input.read() >= 0) {
                throw new BadInput("it goes on after its last pack");
            }
        }
    }

    private static Json header(InputStream input) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = input.read(); next != '\n'; next = input.read()) {
            if (next < 0 || line.size() > LONGEST_HEADER) {
                throw new BadInput("its first line has no end");
            }
            line.write(next);
        }
        Json header = JsonText.parse(line.toString(UTF_8));
        RecordCodec.requireFormat(header, Bundle.SCHEMA, Bundle.FORMAT);
        if (!header.text("clone_id").matches(Pack.CLONE_ID)
                || header.get("sizes").items().isEmpty()) {
            throw new BadInput("its first line is damaged");
        }
        return header;
    }

    private static byte[] read(InputStream input, long size) throws IOException {
        if (size > Pack.MAX_BYTES) {
            throw new BadInput("it is larger than the limit of " + Limit.PACK.description());
        }
        byte[] bytes = input.readNBytes((int) Math.max(0, size));
        if (bytes.length != size) {
            throw new BadInput("it is cut short");
        }
        return bytes;
    }
}
