package rekal.engine.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.RecordCodec;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;

/**
 * Rows for teammates, as zstd-compressed JSON Lines. Each session's rows follow its own.
 *
 * <p>The rows of a writer's call are written into a field of a session's line. A rekal that knows no notes ignores an unknown
 * field, but would refuse the whole pack for an unknown table. So are the outlines of turns, which it would take for talk.
 * An expired turn is written as a forgotten one with a flag, so that such a rekal removes its words too.
 *
 * @param number its place in its clone's chain, from 1
 * @param previous the BLAKE3 hash of the bytes of the pack before; empty for the first
 * @param replaces whether its rows take the place of those that were sent before, as after a {@code forget}
 * @param unsoundCalls how many calls of a writer were left out when it was read
 */
public record Pack(
        String cloneId, long number, String previous, boolean replaces, List<LedgerRow> records, int unsoundCalls) {
    public static final int FORMAT = 1;
    public static final int MAX_BYTES = (int) Limit.PACK.most();

    /** The tables whose rows a pack may have as lines, in the order in which it has them. */
    public static final List<Table> TABLES = List.of(
            Table.SESSION_RECORDS,
            Table.TITLE_RECORDS,
            Table.TURN_RECORDS,
            Table.CALL_RECORDS,
            Table.RESULT_RECORDS,
            Table.SESSION_COMMITS,
            Table.REWINDS);

    /** What a clone's id may look like. */
    static final String CLONE_ID = "\\w{1,64}";

    private static final String SCHEMA = "rekal.pack";
    private static final String NOTES = "notes";
    private static final String OUTLINE = "outline";
    private static final String EXPIRED = "expired";
    private static final int LEVEL = 15;

    /** A pack is closed once it has this much text, which is well below what a reader refuses. */
    private static final long FULL_CHARACTERS = 16 << 20;

    private static final int ROW_CHARACTERS = 400;
    private static final long HASH_CHARACTERS = 21;

    private record Header(
            String schema, int format, String cloneId, long number, String previous, boolean replaces, int records) {}

    /** Spreads sessions over packs. Each session is a list of rows that starts with its own. A call stays whole. */
    static List<List<LedgerRow>> split(List<List<LedgerRow>> sessions) {
        List<List<LedgerRow>> packs = new ArrayList<>();
        long characters = 0;
        for (List<LedgerRow> session : sessions) {
            for (LedgerRow row : session) {
                if (packs.isEmpty()
                        || (characters > FULL_CHARACTERS && !row.table().isOfNotes())) {
                    // A session that runs on into the next pack opens it with its own row again.
                    packs.add(new ArrayList<>(session.subList(0, row.table() == Table.SESSION_RECORDS ? 0 : 1)));
                    characters = 0;
                }
                packs.getLast().add(row);
                characters += ROW_CHARACTERS + row.content().length() + HASH_CHARACTERS * row.lineHashes().length;
            }
        }
        return packs;
    }

    /** Fails unless it is a clone's next pack after some others. */
    void requireAfter(String clone, Tip before) {
        if (!cloneId.equals(clone) || number != before.number() + 1 || !previous.equals(before.hash())) {
            throw new BadInput("it is off its chain");
        }
    }

    public byte[] write() {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
            return zstd.setLevel(LEVEL)
                    .setChecksum(true)
                    .compress(
                            lines().collect(Collectors.joining("\n", "", "\n")).getBytes(UTF_8));
        }
    }

    /** All that {@link #write} compresses. */
    Stream<String> lines() {
        List<Map<String, @Nullable Object>> lines = new ArrayList<>();
        Map<String, @Nullable Object> session = new HashMap<>();
        List<Object> outline = new ArrayList<>();
        List<Object> notes = new ArrayList<>();
        for (LedgerRow record : records) {
            // Random bytes do not compress, so those that a teammate has no use for stay behind.
            Map<String, @Nullable Object> fields = RecordCodec.write(record.withoutLocalIds());
            if (record.table() == Table.SESSION_RECORDS) {
                session = fields;
                outline = new ArrayList<>();
            } else if (record.table() == Table.NOTE_CALLS) {
                notes = new ArrayList<>();
                session.put(NOTES, notes);
            } else if (record.table() == Table.TURN_RECORDS && record.isExpired()) {
                fields.put("content", Redactor.FORGOTTEN);
                fields.put(EXPIRED, true);
            }
            if (record.table().isOfNotes()) {
                notes.add(fields);
            } else if (record.isOutline()) {
                outline.add(fields);
                session.put(OUTLINE, outline);
            } else {
                lines.add(fields);
            }
        }
        Header header = new Header(SCHEMA, FORMAT, cloneId, number, previous, replaces, lines.size());
        return Stream.concat(Stream.of(header), lines.stream()).map(JsonText::write);
    }

    public static Pack read(byte[] compressed) {
        try (InputStream measured = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(compressed));
                BufferedReader text = new BufferedReader(new InputStreamReader(
                        new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(compressed)), UTF_8))) {
            Limit.PACK.checkLength(measured);
            return read(text.lines().iterator());
        } catch (IOException cause) {
            throw new BadInput("it is damaged (" + RekalException.reason(cause) + ")", cause);
        } catch (Limit.Exceeded | OutOfMemoryError cause) {
            throw new BadInput(RekalException.reason(cause), cause);
        }
    }

    private static LedgerRow outlineOf(LedgerRow row) {
        if (!row.isOutline()) {
            throw new BadInput("a row of " + row.table().label() + " is out of place");
        }
        return row.isForgotten() ? row : row.outline();
    }

    private static Pack read(Iterator<String> lines) {
        Json header = lines.hasNext() ? JsonText.parse(lines.next()) : Json.ABSENT;
        RecordCodec.requireFormat(header, SCHEMA, FORMAT);
        List<LedgerRow> records = new ArrayList<>();
        String session = "";
        int count = 0;
        int unsound = 0;
        for (; lines.hasNext(); count++) {
            Json line = JsonText.parse(lines.next());
            LedgerRow record = RecordCodec.read(line);
            session = record.table() == Table.SESSION_RECORDS ? record.sessionId() : session;
            if (session.isEmpty() || !TABLES.contains(record.table())) {
                throw new BadInput("a row of " + record.table().label() + " is out of place");
            }
            // Release 0.1.0 shared the first line of each error, which is tool output.
            LedgerRow own = record.inSession(session).withError(null);
            records.add(line.get(EXPIRED).isTrue() ? own.withContent(Redactor.EXPIRED) : own);
            for (Json turn : line.get(OUTLINE).items()) {
                records.add(outlineOf(RecordCodec.read(turn)).inSession(session));
            }
            if (record.table() == Table.SESSION_RECORDS && line.get(NOTES).isPresent()) {
                Optional<NoteRows> call = IncomingNotes.read(line.get(NOTES));
                call.ifPresent(sound -> sound.rows().forEach(row -> records.add(row.inSession(record.sessionId()))));
                unsound += call.isEmpty() ? 1 : 0;
            }
        }
        if (count != header.number("records")) {
            throw new BadInput("it has " + count + " records of " + header.number("records"));
        }
        return new Pack(
                header.text("clone_id"),
                header.number("number"),
                header.text("previous"),
                header.get("replaces").isTrue(),
                records,
                unsound);
    }
}
