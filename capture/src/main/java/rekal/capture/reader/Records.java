package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Function;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;

/** Feeds a parser from a source that is read whole each time: a file that is rewritten, or a session's rows in a database. */
public final class Records {
    private final RecordParser parser;
    private final MessageDigest digest = Hashes.sha256();
    private final Tally tally = new Tally(Json.ABSENT);
    private long bytes;

    public Records(RecordParser parser) {
        this.parser = parser;
    }

    /** Reads a file that is one JSON value. */
    public static Position ofJson(Path file, Position from, Function<Json, RecordParser> parsers) throws IOException {
        return ofFile(file, from, parsers, JsonText::parse);
    }

    /** Reads a text file, as one record that is a string. */
    public static Position ofText(Path file, Position from, Function<Json, RecordParser> parsers) throws IOException {
        return ofFile(file, from, parsers, Json::new);
    }

    private static Position ofFile(
            Path file, Position from, Function<Json, RecordParser> parsers, Function<String, Json> parse)
            throws IOException {
        byte[] content = bytesOf(file);
        String hash = Hashes.sha256Hex(content);
        if (hash.equals(from.fileHash()) && from.cursor().isPresent()) {
            return from;
        }
        Json record = parse.apply(decoded(content));
        if (!record.isPresent()) {
            throw new IOException("it is not whole JSON");
        }
        Records records = new Records(parsers.apply(from.cursor().get("state")));
        records.parse(record);
        return new Position(content.length, hash, records.position().cursor(), 0, 0);
    }

    /** A small JSON file beside a transcript; absent if it is missing or damaged. */
    public static Json beside(Path file) {
        try {
            return JsonText.parse(decoded(bytesOf(file)));
        } catch (IOException _) {
            return Json.ABSENT;
        }
    }

    private static byte[] bytesOf(Path file) throws IOException {
        if (Files.size(file) > JsonLines.MAX_LINE_BYTES) {
            throw new IOException("it is one record of over " + (JsonLines.MAX_LINE_BYTES >> 20) + " MiB");
        }
        return Files.readAllBytes(file);
    }

    private static String decoded(byte[] content) {
        String text = new String(content, UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public void accept(Json record) {
        byte[] text = record.toString().getBytes(UTF_8);
        digest.update(text);
        bytes += text.length;
        parse(record);
    }

    private void parse(Json record) {
        tally.add(parser.kindOf(record));
        parser.accept(record);
    }

    /** Call it once, at the end. */
    public Position position() {
        return new Position(
                bytes,
                HexFormat.of().formatHex(digest.digest()),
                new Json(Json.object("state", parser.state(), "tally", tally.state())),
                0,
                0);
    }
}
