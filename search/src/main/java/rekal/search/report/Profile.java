package rekal.search.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.CacheFile;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** One subject's folder: {@code profile.jsonl}, which only grows, and {@code last_sha}. For one writer at a time. */
public final class Profile implements AutoCloseable {
    public static final String FILE = "profile.jsonl";

    private static final String SCHEMA = "rekal.profile";
    private static final int FORMAT = 1;
    private static final int CACHE_FORMAT = 2;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Path folder;
    private final Path path;
    private final CacheFile cache;
    final CommitTable table;
    private int checkedForQuickFixes;
    private String subject;
    private String lastSha = "";
    private String lastAnalyzed = "";
    private String cachedStamp = "";
    private boolean hasHeader;
    private @Nullable RandomAccessFile file;

    /**
     * Loads the profile from its cache in the store, or else reads its file. A line that is torn or damaged counts as
     * absent.
     */
    public Profile(Path folder, String subject, Store store) {
        this.folder = folder;
        path = folder.resolve(FILE);
        this.subject = subject;
        cache = new CacheFile(store.tally(path), CACHE_FORMAT);
        Optional<CommitTable> kept = cache.read(this::readCache).flatMap(found -> found);
        table = kept.orElseGet(CommitTable::new);
        checkedForQuickFixes = table.ids.size();
        if (kept.isEmpty() && Files.exists(path)) {
            readLines();
        }
    }

    private Optional<CommitTable> readCache(DataInput in) throws IOException {
        String stamp = in.readString();
        if (!stamp.equals(Store.stamp(path))) {
            return Optional.empty();
        }
        cachedStamp = stamp;
        hasHeader = true;
        subject = in.readString();
        lastSha = in.readString();
        lastAnalyzed = in.readString();
        return Optional.of(CommitTable.read(in));
    }

    private void readLines() {
        try (InputStream in = Files.newInputStream(path)) {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            byte[] buffer = new byte[BUFFER_BYTES];
            long offset = 0;
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                int start = 0;
                for (int at = 0; at < count; at++) {
                    if (buffer[at] == '\n' || buffer[at] == '\r') {
                        line.write(buffer, start, at - start);
                        readLine(line.toByteArray(), offset);
                        offset += line.size() + 1;
                        line.reset();
                        start = at + 1;
                    }
                }
                line.write(buffer, start, count - start);
            }
            readLine(line.toByteArray(), offset);

        } catch (IOException cause) {
            throw RekalException.cannot("read " + path, cause);
        }
    }

    private static String textOf(byte[] line) {
        return new String(line, UTF_8).replace("\uFEFF", "");
    }

    private void readLine(byte[] bytes, long offset) {
        String line = textOf(bytes);
        if (line.isBlank()) {
            return;
        }
        Json record = JsonText.parse(line);
        if (record.text("schema").equals(SCHEMA)) {
            if (record.number("format") > FORMAT) {
                throw new RekalException(path + " has a newer format. Upgrade rekal.");
            }
            hasHeader = true;
            subject = record.text("subject");
        } else if (!hasHeader) {
            if (record.isPresent()
                    || !("{\"schema\":\"" + SCHEMA)
                            .regionMatches(0, line, 0, Math.min(line.length(), SCHEMA.length()))) {
                throw new RekalException(
                        path + " is not a profile of rekal's in UTF-8. Move it away, or name another --out.");
            }
        } else {
            Optional<CommitRecord> commit = CommitRecord.of(record);
            commit.ifPresent(found -> table.add(found, offset, bytes.length));
            if (commit.isPresent() || record.text("type").equals("run")) {
                lastSha = record.text("sha");
                lastAnalyzed = record.text("ts");
            }
        }
    }

    public String subject() {
        return subject;
    }

    /** The commits, after looking for quick fixes among those that were added since the last call. */
    CommitTable table() {
        new QuickFixes(table, checkedForQuickFixes, this::recordOf).note();
        checkedForQuickFixes = table.ids.size();
        return table;
    }

    CommitRecord recordOf(int number) {
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            byte[] line = new byte[table.lengths.get(number)];
            in.seek(table.offsets.get(number));
            in.readFully(line);
            return CommitRecord.of(JsonText.parse(textOf(line)))
                    .filter(commit -> CommitGraph.idOf(commit.sha()) == table.ids.get(number))
                    .orElseThrow(() -> new IOException("it has changed meanwhile. Run the report again"));
        } catch (IOException cause) {
            SafeFiles.delete(cache.path());
            throw RekalException.cannot("read " + path, cause);
        }
    }

    /** The HEAD of the last run, or the last commit that an interrupted one read; empty before the first. */
    public String lastSha() {
        return lastSha;
    }

    public String lastAnalyzed() {
        return lastAnalyzed;
    }

    /** The record is in the file when this returns. */
    void add(CommitRecord commit) {
        lastSha = "";
        byte[] line = lineOf(commit.toJson(now()));
        table.add(commit, append(line), line.length);
    }

    /** Notes that all up to a commit has been read. */
    public void finish(String head) {
        if (!head.equals(lastSha)) {
            Instant now = now();
            append(lineOf(Json.object("type", "run", "ts", now, "sha", head)));
            lastSha = head;
            lastAnalyzed = now.toString();
        }
        writeIfChanged("last_sha", head + "\n");
        String stamp = Store.stamp(path);
        if (!stamp.equals(cachedStamp)) {
            cache.write(out -> {
                for (String text : List.of(stamp, subject, lastSha, lastAnalyzed)) {
                    out.writeString(text);
                }
                table().write(out);
            });
        }
    }

    /** Writes a Markdown file for each quarter of a report, and deletes those of quarters that it no longer has. */
    public void writeQuarters(Report report) {
        Set<Path> written = new HashSet<>();
        for (Report.Figures quarter : report.periods()) {
            Report alone = new Report(report.subject(), report.head(), report.period(), quarter, List.of(quarter), 0);
            written.add(writeIfChanged(quarter.label() + ".md", alone.markdown()));
        }
        SafeFiles.list(folder).stream()
                .filter(other -> other.getFileName().toString().matches("\\d{4}-Q\\d\\.md") && !written.contains(other))
                .forEach(SafeFiles::delete);
    }

    private Path writeIfChanged(String name, String text) {
        Path target = folder.resolve(name);
        if (!SafeFiles.read(target).equals(text)) {
            SafeFiles.replaceCache(target, text);
        }
        return target;
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }

    private static byte[] lineOf(Object record) {
        return (JsonText.write(record) + "\n").getBytes(UTF_8);
    }

    /** Returns where the line starts. */
    private long append(byte[] line) {
        try {
            if (file == null) {
                file = open();
            }
            long offset = file.getFilePointer();
            file.write(line);
            return offset;
        } catch (IOException cause) {
            throw RekalException.cannot("write " + path, cause);
        }
    }

    /**
     * Opens the file for appending. A last line without a line break gets one if it is whole, and is cut off if it is
     * torn.
     */
    private RandomAccessFile open() throws IOException {
        RandomAccessFile opened = new RandomAccessFile(
                SafeFiles.createFolder(folder).resolve(FILE).toFile(), "rw");
        long end = hasHeader ? opened.length() : 0;
        for (; end > 0; end--) {
            opened.seek(end - 1);
            if (opened.read() == '\n') {
                break;
            }
        }
        byte[] tail = new byte[(int) (opened.length() - end)];
        opened.seek(end);
        opened.readFully(tail);
        if (hasHeader && JsonText.only(tail, 0, tail.length).isPresent()) {
            opened.write('\n');
        } else {
            opened.setLength(end);
        }
        if (opened.length() == 0) {
            opened.write(lineOf(Json.object("schema", SCHEMA, "format", FORMAT, "ts", now(), "subject", subject)));
        }
        return opened;
    }

    @Override
    public void close() {
        IOUtils.closeWhileHandlingException(file);
    }
}
