package rekal.capture.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Table;

/**
 * Rows for teammates, as zstd-compressed JSON Lines. Each session's rows follow its own.
 *
 * @param number its place in its clone's chain, from 1
 * @param previous the BLAKE3 hash of the bytes of the pack before; empty for the first
 * @param replaces whether its rows take the place of those that were sent before, as after a {@code forget}
 */
public record Pack(String cloneId, long number, String previous, boolean replaces, List<Fact> facts) {
    public static final int FORMAT = 1;
    public static final int MAX_BYTES = (int) Limit.PACK.most();
    public static final Set<Table> TABLES = Set.of(
            Table.SESSION_RECORDS,
            Table.TITLE_RECORDS,
            Table.TURN_RECORDS,
            Table.CALL_RECORDS,
            Table.RESULT_RECORDS,
            Table.SESSION_COMMITS,
            Table.REWINDS);

    private static final String SCHEMA = "rekal.pack";
    private static final int LEVEL = 15;

    public byte[] write() {
        StringBuilder lines = new StringBuilder(JsonText.write(Json.object(
                        "schema",
                        SCHEMA,
                        "format",
                        FORMAT,
                        "clone_id",
                        cloneId,
                        "number",
                        number,
                        "previous",
                        previous,
                        "replaces",
                        replaces,
                        "records",
                        facts.size())))
                .append('\n');
        for (Fact fact : facts) {
            // Random bytes do not compress, so those that a teammate has no use for stay behind.
            Fact lean = switch (fact.table()) {
                case SESSION_RECORDS -> fact.with("session_hash", null);
                case TURN_RECORDS, CALL_RECORDS -> fact.with("id", null).with("parent_key", null);
                default -> fact.with("record_key", null);
            };
            lines.append(JsonText.write(RecordCodec.write(lean.with("session_id", null))))
                    .append('\n');
        }
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
            return zstd.setLevel(LEVEL)
                    .setChecksum(true)
                    .compress(lines.toString().getBytes(UTF_8));
        }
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

    private static Pack read(Iterator<String> lines) {
        Json header = lines.hasNext() ? JsonText.parse(lines.next()) : Json.ABSENT;
        RecordCodec.requireFormat(header, SCHEMA, FORMAT);
        List<Fact> facts = new ArrayList<>();
        String session = "";
        while (lines.hasNext()) {
            Fact fact = RecordCodec.read(JsonText.parse(lines.next()));
            session = fact.table() == Table.SESSION_RECORDS ? fact.sessionId() : session;
            if (session.isEmpty() || !TABLES.contains(fact.table())) {
                throw new BadInput("a row of " + fact.table().label() + " is out of place");
            }
            facts.add(fact.with("session_id", session));
        }
        if (facts.size() != header.number("records")) {
            throw new BadInput("it has " + facts.size() + " records of " + header.number("records"));
        }
        return new Pack(
                header.text("clone_id"),
                header.number("number"),
                header.text("previous"),
                header.get("replaces").isTrue(),
                facts);
    }
}
