package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.session.Hashes;

/** A file that someone asks to import, under whatever name they saved it, and the id of the session in it. */
public final class ImportFile {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Findings.Found file;
    private final ImportContent content;
    private final ImportLosses losses = new ImportLosses();
    private Namesakes namesakes = new Namesakes(_ -> false, _ -> Map.of());
    private final boolean idGiven;
    private @Nullable String chosenId;

    private ImportFile(Findings.Found file, ImportContent content, @Nullable String id) {
        chosenId = id;
        idGiven = id != null;
        this.file = file;
        this.content = content;
    }

    /**
     * Opens a file.
     *
     * @param folder where its relative paths start, unless it says otherwise
     * @param encoding that of a file with no byte order mark
     */
    public static ImportFile of(Path path, String folder, Charset encoding) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        return new ImportFile(
                Findings.Found.of(path, attributes, folder), new ImportContent(ImportBytes.of(path), encoding), null);
    }

    /** The same for what came through a pipe. */
    public static ImportFile of(ImportBytes bytes, String folder, Charset encoding) throws IOException {
        return inMemory(new ImportContent(bytes, encoding), null, Instant.now(), folder);
    }

    /** The same for a transcript from another machine, whose session's id and last change are known. */
    public static ImportFile ofSession(ImportBytes bytes, String id, Instant modified) throws IOException {
        return inMemory(new ImportContent(bytes, UTF_8), id, modified, "");
    }

    private static ImportFile inMemory(ImportContent content, @Nullable String id, Instant modified, String folder)
            throws IOException {
        if (content.isSqlite() || content.isDuckDb()) {
            throw new IOException("it is a database; name its file");
        }
        FileStamp stamp = new FileStamp(0, TimeUnit.MILLISECONDS.toNanos(modified.toEpochMilli()), 0);
        Path name = Path.of(id == null ? "-" : id + ".jsonl");
        return new ImportFile(new Findings.Found(name, stamp, modified, folder), content, id);
    }

    public Findings.Found file() {
        return file;
    }

    public ImportContent content() {
        return content;
    }

    public ImportLosses losses() {
        return losses;
    }

    /** Whether any of its {@link ImportContent#head first records} matches. */
    public boolean opensWith(Predicate<Json> record) {
        return content.head().stream().anyMatch(record);
    }

    /** Gives a parser every record. Returns true, so that a reader can write {@code opensWith(…) && feed(…)}. */
    public boolean feed(RecordParser parser) throws IOException {
        Consumer<Json> checkTimes = record -> {
            losses.time(record.get("timestamp"));
            record.get("messages").items().forEach(message -> losses.time(message.get("timestamp")));
        };
        losses.skipped(
                content.read(parser.fields(), checkTimes.andThen(parser::accept), () -> false, Integer.MAX_VALUE));
        return true;
    }

    /** Gives a parser the whole text, and warns of the marks in it that the parser does not know. Returns true. */
    public boolean feedText(RecordParser parser) throws IOException {
        parser.accept(new Json(content.text()));
        DriftCounts counts = new DriftCounts(parser, Json.ABSENT);
        parser.recordsInText().forEach(counts::count);
        counts.savedIn(Position.START).drift().stream()
                .filter(Drift::matters)
                .forEach(drift -> losses.warn("it has what rekal does not read: " + drift.unknown().description() + " ("
                        + drift.count() + "). Turns or edits may be missing"));
        return true;
    }

    /** The id for a session whose records name none: the UUID in the file's name, or else a hash of how it opens. */
    public String id() {
        if (chosenId != null) {
            return chosenId;
        }
        Matcher inName = UUID_FORM.matcher(Folders.stem(file.path()));
        if (inName.find()) {
            return inName.group();
        }
        List<?> opening = content.head().isEmpty()
                ? content.opening().strip().lines().limit(4).toList()
                : content.head().stream().limit(2).toList();
        return Hashes.key(opening.toString()).toString();
    }

    /** Gives it another {@link #id}, because a different conversation has that one. */
    public void rename(String id) {
        chosenId = id;
    }

    /** Whether its {@link #id} is made from how it opens, and so may be another conversation's too. */
    public boolean isNamedByOpening() {
        return !idGiven && !UUID_FORM.matcher(Folders.stem(file.path())).find();
    }

    /** Whether its {@link #id} is known to be its session's, and not just guessed from its name. */
    public boolean isIdGiven() {
        return idGiven;
    }

    public Namesakes namesakes() {
        return namesakes;
    }

    /** Makes the stored conversations known, so that this one does not take the id of another. */
    public void among(Namesakes stored) {
        namesakes = stored;
    }

    /** The SHA-256 of its text. A database is not read whole, so its path and stamp are hashed instead. */
    public String hash() throws IOException {
        return content.opening().isEmpty() ? Hashes.sha256Hex(file.toString().getBytes(UTF_8)) : content.sha256();
    }
}
