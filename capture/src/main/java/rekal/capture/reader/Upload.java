package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.session.Hashes;

/** A file that someone asks to import, in whatever encoding and under whatever name they saved it. */
public final class Upload {
    private static final int MAX_BYTES = 1 << 30;
    private static final int HEAD_RECORDS = 200;
    private static final int HEAD_BYTES = 512;
    private static final byte[] ZSTD = HexFormat.of().parseHex("28b52ffd");
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Findings.Found file;
    private final String signature;
    private final byte[] utf8;
    private final Json whole;
    private final List<Json> head = new ArrayList<>();
    private int damaged;

    private Upload(Findings.Found file, InputStream input) throws IOException {
        this.file = file;
        BufferedInputStream bytes = new BufferedInputStream(input);
        bytes.mark(HEAD_BYTES);
        signature = new String(bytes.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
        bytes.reset();
        utf8 = isSqlite() || isDuckDb() ? new byte[0] : asUtf8(contentOf(unpacked(bytes)));
        whole = parseWhole();
        if (whole.isPresent()) {
            head.addAll(records().stream().limit(HEAD_RECORDS).toList());
        } else if (JsonLines.each(utf8, Projection.ALL, head::add, () -> head.size() >= HEAD_RECORDS) > head.size()) {
            // A text with some JSON in it.
            head.clear();
        }
    }

    /** {@code folder} is where its relative paths start, unless it says otherwise. */
    public static Upload of(Path path, String folder) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (attributes.isDirectory()) {
            throw new IOException("it is a folder; name the files in it");
        }
        try (InputStream input = new FileInputStream(path.toFile())) {
            return new Upload(
                    new Findings.Found(
                            path,
                            FileStamp.of(attributes),
                            attributes.creationTime().toInstant(),
                            folder),
                    input);
        }
    }

    public static Upload of(InputStream input, String folder) throws IOException {
        Instant now = Instant.now();
        Upload upload = new Upload(
                new Findings.Found(
                        Path.of("-"),
                        new FileStamp(0, TimeUnit.MILLISECONDS.toNanos(now.toEpochMilli()), 0),
                        now,
                        folder),
                input);
        if (upload.isSqlite() || upload.isDuckDb()) {
            throw new IOException("it is a database; name its file");
        }
        return upload;
    }

    /** A stream's content, decompressed if it is zstd. */
    public static BufferedInputStream unpacked(InputStream input) throws IOException {
        BufferedInputStream bytes = new BufferedInputStream(input);
        bytes.mark(ZSTD.length);
        boolean compressed = Arrays.equals(bytes.readNBytes(ZSTD.length), ZSTD);
        bytes.reset();
        return compressed ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(bytes)) : bytes;
    }

    private static byte[] contentOf(InputStream input) throws IOException {
        try (input) {
            byte[] content = input.readNBytes(MAX_BYTES);
            if (content.length == MAX_BYTES) {
                throw new IOException("it is larger than " + (MAX_BYTES >> 30) + " GiB");
            }
            return content;
        }
    }

    private static byte[] asUtf8(byte[] content) throws IOException {
        String text = new String(content, encodingOf(content));
        if (text.chars().limit(HEAD_BYTES).filter(c -> c < '\t').count() > 2) {
            throw new IOException("it is not text. Save the conversation as text, Markdown or JSON");
        }
        return text.replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .getBytes(UTF_8);
    }

    /** By its byte order mark, else by where its zero bytes are. What is far from UTF-8 was saved on Windows. */
    private static Charset encodingOf(byte[] content) {
        int[] zeros = new int[2];
        int length = Math.min(content.length, HEAD_BYTES);
        IntStream.range(0, length).filter(at -> content[at] == 0).forEach(at -> zeros[at % 2]++);
        if (length > 1 && (content[0] & content[1] & 0xFE) == 0xFE) {
            return StandardCharsets.UTF_16;
        }
        if (Math.abs(zeros[0] - zeros[1]) > length / 4) {
            return zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
        }
        String text = new String(content, UTF_8);
        long broken = text.chars().filter(c -> c == '\uFFFD').count();
        return broken > 0 && text.chars().noneMatch(c -> c > 0x7F && c != '\uFFFD' && c != '\uFEFF')
                ? Charset.forName("windows-1252")
                : UTF_8;
    }

    /** One JSON value, also below a title or inside a Markdown fence. */
    private Json parseWhole() {
        Matcher start = Pattern.compile("(?m)^\\s{0,9}[\\[{]")
                .matcher(new String(utf8, 0, Math.min(utf8.length, HEAD_BYTES), StandardCharsets.ISO_8859_1));
        if (!start.find()) {
            return Json.ABSENT;
        }
        int end = utf8.length;
        while (end > 0 && (utf8[end - 1] == '`' || Character.isWhitespace(utf8[end - 1] & 0xFF))) {
            end--;
        }
        return JsonText.only(utf8, start.start(), end);
    }

    private List<Json> records() {
        return whole.isObject() ? List.of(whole) : whole.items();
    }

    public Findings.Found file() {
        return file;
    }

    public boolean isSqlite() {
        return signature.startsWith("SQLite format 3\0");
    }

    public boolean isDuckDb() {
        return signature.startsWith("DUCK", 8) && signature.contains("\0");
    }

    public String text() {
        return new String(utf8, UTF_8);
    }

    /** Its first JSON records: the lines of JSON Lines, the items of an array, or its one object. */
    public List<Json> head() {
        return head;
    }

    public boolean opensWith(Predicate<Json> record) {
        return head.stream().anyMatch(record);
    }

    /** For a session that its agent names by its file: the name if that is still an id, else one made from how it opens. */
    public String id() {
        Matcher id = UUID_FORM.matcher(Folders.stem(file.path()));
        return id.find()
                ? id.group()
                : Hashes.key(
                                head.isEmpty()
                                        ? text().strip()
                                                .lines()
                                                .limit(4)
                                                .toList()
                                                .toString()
                                        : head.stream().limit(2).toList().toString())
                        .toString();
    }

    /** Gives a parser every record. Returns true, for the reader that has recognised them. */
    public boolean feed(RecordParser parser) {
        if (whole.isPresent()) {
            records().forEach(parser::accept);
        } else {
            damaged = JsonLines.each(utf8, parser.fields(), parser::accept, () -> false);
        }
        return true;
    }

    /** The SHA-256 of its text. A database is not read whole, so there its place and stamp stand for it. */
    public String hash() {
        return Hashes.sha256Hex(utf8.length > 0 ? utf8 : file.toString().getBytes(UTF_8));
    }

    /** How many lines had to be skipped. */
    public int damaged() {
        return damaged;
    }
}
