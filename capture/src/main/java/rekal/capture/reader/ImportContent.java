package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.session.Titles;

/** The decoded content of a file to import: a database, one JSON value, JSON Lines, or other text. */
public final class ImportContent {
    /** A file up to this size is held in memory. A larger one is streamed. */
    private static final int HELD_BYTES = 32 << 20;

    private static final int OPENING_BYTES = 1 << 20;
    private static final int HEAD_BYTES = 512;
    private static final int HEAD_RECORDS = 200;
    private static final int HEAD_TEXT_LENGTH = 100_000;

    private static final String NOT_TEXT =
            "it is not text in the expected encoding, which is UTF-8 unless a byte order mark or"
                    + " --encoding names another. Name the right one, as in --encoding shift_jis or --encoding windows-1252";

    private final String signature;
    private final ImportBytes utf8;
    private final boolean held;
    private final String opening;
    private final long valueStart;
    private final List<Json> head = new ArrayList<>();
    private final Set<Limit> exceeded = EnumSet.noneOf(Limit.class);

    ImportContent(ImportBytes bytes, Charset encoding) throws IOException {
        try (InputStream input = bytes.open()) {
            signature = new String(input.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
        }
        ImportBytes decoded = bytes.decoded(encoding);
        byte[] start = isSqlite() || isDuckDb() ? new byte[0] : checkedStart(decoded);
        held = start.length < HELD_BYTES;
        byte[] text = held ? withPlainLineEnds(start) : Arrays.copyOf(start, OPENING_BYTES);
        utf8 = held ? () -> new BufferedInputStream(new ByteArrayInputStream(text)) : decoded;
        opening = new String(text, 0, Math.min(text.length, OPENING_BYTES), UTF_8);
        valueStart = findValue(text);
        Position headEnd = read(
                Projection.ALL,
                record -> head.add(record.mapTexts(value -> Titles.cut(value, HEAD_TEXT_LENGTH))),
                () -> head.size() >= HEAD_RECORDS,
                HEAD_RECORDS);
        exceeded.addAll(headEnd.exceeded());
        // If most lines are not JSON, this is a text that only quotes some.
        if (headEnd.damaged() > head.size()) {
            head.clear();
        }
    }

    /** The part that is held in memory. The rest is decoded too, so that a bad file is refused before any is stored. */
    private static byte[] checkedStart(ImportBytes decoded) throws IOException {
        try (InputStream input = decoded.open();
                InputStream whole = decoded.open()) {
            Limit.IMPORT.checkLength(whole);
            byte[] start = input.readNBytes(HELD_BYTES);
            long controls = IntStream.range(0, Math.min(start.length, HEAD_BYTES))
                    .filter(at -> start[at] >= 0 && start[at] < '\t')
                    .count();
            if (controls > 2) {
                throw new IOException(NOT_TEXT);
            }
            return start;
        } catch (CharacterCodingException cause) {
            throw new IOException(NOT_TEXT, cause);
        }
    }

    /** Files that were joined may each have brought a byte order mark. */
    private static byte[] withPlainLineEnds(byte[] content) {
        return new String(content, UTF_8)
                .replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .getBytes(UTF_8);
    }

    /** Where the text's only JSON value starts, also below a title or inside a Markdown fence; else -1. */
    private long findValue(byte[] text) throws IOException {
        Matcher start = Pattern.compile("(?m)^\\s{0,9}[\\[{]")
                .matcher(new String(text, 0, Math.min(text.length, HEAD_BYTES), StandardCharsets.ISO_8859_1));
        if (!start.find()) {
            return -1;
        }
        int from = start.end() - 1;
        long length;
        try (InputStream input = openAt(from)) {
            length = JsonText.lengthOfFirst(input);
        } catch (Limit.Exceeded past) {
            // The value may be only the first line of JSON Lines, whose other lines can still be read.
            exceeded.add(past.limit());
            return -1;
        }
        try (InputStream rest = openAt(from + Math.max(0, length))) {
            int next = rest.read();
            while (next == '`' || Character.isWhitespace(next)) {
                next = rest.read();
            }
            return length > 0 && next < 0 ? from : -1;
        }
    }

    private InputStream openAt(long offset) throws IOException {
        InputStream input = utf8.open();
        try {
            input.skipNBytes(offset);
            return input;
        } catch (IOException cause) {
            input.close();
            throw cause;
        }
    }

    /** Streams the JSON records. The position tells only what was skipped. */
    Position read(Projection fields, Consumer<Json> records, BooleanSupplier enough, int mostDamaged)
            throws IOException {
        try (InputStream input = openAt(Math.max(0, valueStart))) {
            if (valueStart < 0) {
                return JsonLines.readWhole(input, RecordParser.passingOn(fields, records), enough, mostDamaged);
            }
            JsonText.items(input, fields, records, enough);
            return Position.START;
        }
    }

    public boolean isSqlite() {
        return signature.startsWith(Sqlite.SIGNATURE);
    }

    public boolean isDuckDb() {
        return signature.startsWith("DUCK", 8) && signature.contains("\0");
    }

    /** The start of its text, by which to recognise it. */
    public String opening() {
        return opening;
    }

    /** The whole of a file that is not JSON. */
    public String text() throws IOException {
        if (!held) {
            throw new Limit.Exceeded(Limit.CONVERSATION);
        }
        try (InputStream input = utf8.open()) {
            return new String(input.readAllBytes(), UTF_8);
        }
    }

    /** A limit past which some of its first records had to be skipped. */
    public Optional<Limit> exceeded() {
        return exceeded.stream().findFirst();
    }

    /** Whether it is small enough to be read as {@link #text}. */
    public boolean isHeld() {
        return held;
    }

    public boolean isJson() {
        return valueStart >= 0 || !head.isEmpty();
    }

    /** Its first JSON records: the lines of JSON Lines, the items of an array, or its one object. Long texts are cut. */
    public List<Json> head() {
        return head;
    }

    String sha256() throws IOException {
        try (InputStream input = utf8.open()) {
            return DigestUtils.sha256Hex(input);
        }
    }
}
