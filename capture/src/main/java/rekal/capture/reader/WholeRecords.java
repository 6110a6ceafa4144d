package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.session.Hashes;

/** Feeds a parser from a source that is read whole each time: a file that is rewritten, or a session's rows in a database. */
public final class WholeRecords {
    private final RecordParser parser;
    private final MessageDigest digest = DigestUtils.getSha256Digest();
    private final RecordCounts recordCounts = new RecordCounts(Json.ABSENT);
    private final DriftCounts drift;
    private long bytes;
    private int damaged;

    public WholeRecords(RecordParser parser) {
        this.parser = parser;
        drift = new DriftCounts(parser, Json.ABSENT);
    }

    /** Reads a file that is one JSON value. */
    public static Position ofJson(Path file, Position from, Function<Json, RecordParser> parsers) throws IOException {
        return ofFile(file, from, parsers, WholeRecords::json);
    }

    /** Reads a text file, as one record that is a string. */
    public static Position ofText(Path file, Position from, Function<Json, RecordParser> parsers) throws IOException {
        return ofFile(file, from, parsers, (content, _) -> new Json(decoded(content)));
    }

    private static Json json(byte[] content, Projection fields) {
        List<Json> values = new ArrayList<>();
        if (JsonText.parse(content, 0, content.length, fields, values)) {
            return values.size() == 1 ? values.getFirst() : Json.ABSENT;
        }
        // A byte order mark, or a byte that is not UTF-8.
        return JsonText.parse(decoded(content));
    }

    private static Position ofFile(
            Path file, Position from, Function<Json, RecordParser> parsers, BiFunction<byte[], Projection, Json> parse)
            throws IOException {
        byte[] content = bytesOf(file);
        String hash = Hashes.sha256Hex(content);
        if (hash.equals(from.fileHash()) && from.cursor().isPresent()) {
            return from;
        }
        WholeRecords records = new WholeRecords(parsers.apply(from.cursor().get("state")));
        Json record = parse.apply(content, records.drift.fields());
        if (!record.isPresent()) {
            throw new IOException("it is not whole JSON");
        }
        records.drift.count(List.of(record), () -> List.of(parse.apply(content, Projection.ALL)));
        records.parse(record);
        records.parser.recordsInText().forEach(records.drift::count);
        return new Position(content.length, hash, records.position().cursor(), 0, 0);
    }

    /** Reads a small JSON file, such as a transcript's metadata. The value is absent if the file is missing or damaged. */
    public static Json jsonOrAbsent(Path file) {
        try {
            return JsonText.parse(decoded(bytesOf(file)));
        } catch (IOException | Limit.Exceeded _) {
            return Json.ABSENT;
        }
    }

    private static byte[] bytesOf(Path file) throws IOException {
        Limit.RECORD.check(Files.size(file));
        return Files.readAllBytes(file);
    }

    private static String decoded(byte[] content) {
        String text = new String(content, UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Parses a value of a database's row. One that is not JSON is counted as damaged, and is absent. */
    public Json parsed(String text) {
        byte[] content = text.getBytes(UTF_8);
        Json value = json(content, Projection.ALL);
        damaged += value.isPresent() ? 0 : 1;
        return value;
    }

    public void accept(Json record) {
        byte[] text = record.toString().getBytes(UTF_8);
        digest.update(text);
        bytes += text.length;
        drift.count(record);
        parse(record);
    }

    private void parse(Json record) {
        recordCounts.add(parser.kindOf(record));
        parser.accept(record);
    }

    /** Call it once, at the end. */
    public Position position() {
        return drift.savedIn(new Position(
                bytes,
                HexFormat.of().formatHex(digest.digest()),
                new Json(Json.object("state", parser.state(), "tally", recordCounts.state())),
                damaged,
                0));
    }
}
