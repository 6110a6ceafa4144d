package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;

/** A file that someone asks to import, under whatever name they saved it. */
@API(status = INTERNAL)
public final class ImportFile {
    /** A file up to this size is held in memory. A larger one is streamed. */
    private static final int HELD_BYTES = 32 << 20;

    private static final int OPENING_BYTES = 1 << 20;
    private static final int HEAD_RECORDS = 200;
    private static final int HEAD_BYTES = 512;

    private static final String NOT_TEXT =
            "it is not text in the expected encoding, which is UTF-8 unless a byte order mark or"
                    + " --encoding names another. Name the right one, as in --encoding shift_jis or --encoding windows-1252";

    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Findings.Found file;
    private final String signature;
    private final ImportBytes utf8;
    private final boolean held;
    private final String opening;

    /** Where its one JSON value starts; -1 if it is not one value. */
    private final long valueStart;

    private final List<Json> head = new ArrayList<>();
    private final Set<String> unreadTimes = new LinkedHashSet<>();
    private final List<String> warnings = new ArrayList<>();
    private final Set<Limit> exceeded = EnumSet.noneOf(Limit.class);
    private Position skipped = Position.START;
    private Namesakes namesakes = new Namesakes(_ -> false, _ -> Map.of());
    private @Nullable String chosenId;

    private ImportFile(Findings.Found file, ImportBytes content, Charset encoding) throws IOException {
        this.file = file;
        try (InputStream input = content.open()) {
            signature = new String(input.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
        }
        ImportBytes decoded = content.decoded(encoding);
        byte[] start = isSqlite() || isDuckDb() ? new byte[0] : checkedStart(decoded);
        held = start.length < HELD_BYTES;
        byte[] text = held ? withPlainLineEnds(start) : Arrays.copyOf(start, OPENING_BYTES);
        utf8 = held ? () -> new BufferedInputStream(new ByteArrayInputStream(text)) : decoded;
        opening = new String(text, 0, Math.min(text.length, OPENING_BYTES), UTF_8);
        valueStart = findValue(text);
        Position headEnd = read(new Head(head), () -> head.size() >= HEAD_RECORDS, HEAD_RECORDS);
        exceeded.addAll(headEnd.exceeded());
        // A text with some JSON in it has no head.
        if (headEnd.damaged() > head.size()) {
            head.clear();
        }
    }

    /** Keeps records for the readers to recognise, without the ends of their long texts. */
    private record Head(List<Json> records) implements RecordParser {
        private static final int TEXT_LENGTH = 100_000;

        @Override
        public RecordCounts.Kind kindOf(Json record) {
            return RecordCounts.Kind.BOOKKEEPING;
        }

        @Override
        public void accept(Json record) {
            records.add(record.mapTexts(text -> Titles.cut(text, TEXT_LENGTH)));
        }
    }

    /** {@code folder} is where its relative paths start, unless it says otherwise. */
    public static ImportFile of(Path path, String folder) throws IOException {
        return of(path, folder, UTF_8);
    }

    /** {@code encoding} is that of a file with no byte order mark. */
    public static ImportFile of(Path path, String folder, Charset encoding) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        return new ImportFile(
                new Findings.Found(
                        path,
                        FileStamp.of(attributes),
                        attributes.creationTime().toInstant(),
                        folder),
                ImportBytes.of(path),
                encoding);
    }

    /** For what came through a pipe. */
    public static ImportFile of(ImportBytes bytes, String folder, Charset encoding) throws IOException {
        Instant now = Instant.now();
        ImportFile input = new ImportFile(
                new Findings.Found(
                        Path.of("-"),
                        new FileStamp(0, TimeUnit.MILLISECONDS.toNanos(now.toEpochMilli()), 0),
                        now,
                        folder),
                bytes,
                encoding);
        if (input.isSqlite() || input.isDuckDb()) {
            throw new IOException("it is a database; name its file");
        }
        return input;
    }

    /** As much as is held. All the rest is read too, so that nothing is stored of a file that is refused. */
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

    /** One JSON value, also below a title or inside a Markdown fence. */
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
            // It may be the first of many lines.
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

    private Position read(RecordParser parser, BooleanSupplier enough, int mostDamaged) throws IOException {
        try (InputStream input = openAt(Math.max(0, valueStart))) {
            if (valueStart < 0) {
                return JsonLines.readWhole(input, parser, enough, mostDamaged);
            }
            JsonText.items(input, parser.fields(), parser::accept, enough);
            return Position.START;
        }
    }

    public Findings.Found file() {
        return file;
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

    /** Its first JSON records: the lines of JSON Lines, the items of an array, or its one object. */
    public List<Json> head() {
        return head;
    }

    public boolean opensWith(Predicate<Json> record) {
        return head.stream().anyMatch(record);
    }

    /** For a session that its agent names by its file: the name if that is still an id, else one made from how it opens. */
    public String id() {
        if (chosenId != null) {
            return chosenId;
        }
        Matcher id = UUID_FORM.matcher(Folders.stem(file.path()));
        return id.find()
                ? id.group()
                : Hashes.key(
                                head.isEmpty()
                                        ? opening.strip()
                                                .lines()
                                                .limit(4)
                                                .toList()
                                                .toString()
                                        : head.stream().limit(2).toList().toString())
                        .toString();
    }

    /** Gives it another {@link #id}, because a different conversation has that one. */
    public void rename(String id) {
        chosenId = id;
    }

    /** Whether its {@link #id} is made from how it opens, and so may be another conversation's too. */
    public boolean isNamedByOpening() {
        return !UUID_FORM.matcher(Folders.stem(file.path())).find();
    }

    public Namesakes namesakes() {
        return namesakes;
    }

    /** Tells it of the conversations among which it will be stored. */
    public void among(Namesakes stored) {
        namesakes = stored;
    }

    /** Gives a parser every record. Returns true, for the reader that has recognised them. */
    public boolean feed(RecordParser parser) throws IOException {
        skipped = read(
                new RecordParser() {
                    @Override
                    public Projection fields() {
                        return parser.fields();
                    }

                    @Override
                    public RecordCounts.Kind kindOf(Json record) {
                        return RecordCounts.Kind.BOOKKEEPING;
                    }

                    @Override
                    public void accept(Json record) {
                        Stream.concat(Stream.of(record), record.get("messages").items().stream())
                                .forEach(each -> time(each.get("timestamp")));
                        parser.accept(record);
                    }
                },
                () -> false,
                Integer.MAX_VALUE);
        return true;
    }

    /** Reads a time, and remembers one that cannot be read. */
    public @Nullable Instant time(Json value) {
        Instant time = Fields.time(value);
        String written = value.isText() ? value.text().strip() : value.toString();
        if (time == null
                && value.isPresent()
                && !written.isEmpty()
                && !written.equals("0")
                && unreadTimes.size() < HEAD_RECORDS) {
            unreadTimes.add(Titles.cut(written, 60));
        }
        return time;
    }

    /** Notes something that was left out. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /** What was left out, beside the {@link #damaged} lines. */
    public List<String> warnings() {
        List<String> all = new ArrayList<>(warnings);
        all.addAll(skipped.lossesSince(new Position(0, "", Json.ABSENT, skipped.damaged(), 0), "it"));
        if (!unreadTimes.isEmpty()) {
            all.add("the time '" + unreadTimes.iterator().next() + "'"
                    + (unreadTimes.size() > 1 ? ", like others in it," : "")
                    + " is ambiguous or no date, and was left out. Times such as 2026-03-04 10:15 are kept");
        }
        return all;
    }

    /** The SHA-256 of its text. A database is not read whole, so there its place and stamp stand for it. */
    public String hash() throws IOException {
        if (opening.isEmpty()) {
            return Hashes.sha256Hex(file.toString().getBytes(UTF_8));
        }
        try (DigestInputStream input = new DigestInputStream(utf8.open(), DigestUtils.getSha256Digest())) {
            input.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(input.getMessageDigest().digest());
        }
    }

    /** How many lines had to be skipped. */
    public int damaged() {
        return skipped.damaged();
    }
}
