package rekal.search.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.util.IOUtils;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** One subject's folder: {@code profile.jsonl}, which only grows, and {@code last_sha}. For one writer at a time. */
@API(status = INTERNAL)
public final class Profile implements AutoCloseable {
    public static final String FILE = "profile.jsonl";

    private static final String SCHEMA = "rekal.profile";
    private static final int FORMAT = 1;

    private final Path folder;
    private final Map<String, CommitRecord> commits = new HashMap<>();
    private String subject;
    private String lastSha = "";
    private String lastAnalyzed = "";
    private boolean started;
    private @Nullable RandomAccessFile file;

    /** Reads what is there. A line that is torn or damaged counts as absent. */
    public Profile(Path folder, String subject) {
        this.folder = folder;
        this.subject = subject;
        if (Files.exists(folder.resolve(FILE))) {
            try (BufferedReader lines =
                    new BufferedReader(new InputStreamReader(Files.newInputStream(folder.resolve(FILE)), UTF_8))) {
                lines.lines().filter(line -> !line.isBlank()).forEach(line -> take(line.replace("\uFEFF", "")));
            } catch (IOException | UncheckedIOException cause) {
                throw RekalException.cannot("read " + folder.resolve(FILE), cause);
            }
        }
    }

    private void take(String line) {
        Json record = JsonText.parse(line);
        if (record.text("schema").equals(SCHEMA)) {
            if (record.number("format") > FORMAT) {
                throw new RekalException(folder.resolve(FILE) + " has a newer format. Upgrade rekal.");
            }
            started = true;
            subject = record.text("subject");
        } else if (!started) {
            if (record.isPresent()
                    || !("{\"schema\":\"" + SCHEMA)
                            .regionMatches(0, line, 0, Math.min(line.length(), SCHEMA.length()))) {
                throw new RekalException(folder.resolve(FILE)
                        + " is not a profile of rekal's in UTF-8. Move it away, or name another --out.");
            }
        } else if (record.text("type").equals("run")
                || CommitRecord.of(record)
                        .map(commit -> commits.put(commit.sha(), commit) == null)
                        .orElse(false)) {
            lastSha = record.text("sha");
            lastAnalyzed = record.text("ts");
        }
    }

    public String subject() {
        return subject;
    }

    public Map<String, CommitRecord> commits() {
        return commits;
    }

    /** The HEAD of the last run, or the last commit that an interrupted one read; empty before the first. */
    public String lastSha() {
        return lastSha;
    }

    public String lastAnalyzed() {
        return lastAnalyzed;
    }

    /** The record is in the file when this returns. */
    public void add(CommitRecord commit) {
        commits.put(commit.sha(), commit);
        lastSha = "";
        append(commit.toJson(now()));
    }

    /** Notes that all up to a commit has been read. */
    public void finish(String head) {
        if (!head.equals(lastSha)) {
            append(Json.object("type", "run", "ts", now(), "sha", head));
        }
        keep("last_sha", head + "\n");
    }

    /** Writes the Markdown of each quarter, and deletes that of one which the history no longer has. */
    public void keepQuarters(Map<String, String> quarters) {
        SafeFiles.list(folder).stream()
                .filter(other -> other.getFileName().toString().matches("\\d{4}-Q\\d\\.md")
                        && !quarters.containsKey(other.getFileName().toString().replace(".md", "")))
                .forEach(SafeFiles::delete);
        quarters.forEach((label, text) -> keep(label + ".md", text));
    }

    private void keep(String name, String text) {
        if (!SafeFiles.read(folder.resolve(name)).equals(text)) {
            SafeFiles.replaceCache(folder.resolve(name), text);
        }
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }

    private void append(Object record) {
        try {
            if (file == null) {
                file = open();
            }
            file.write((JsonText.write(record) + "\n").getBytes(UTF_8));
        } catch (IOException cause) {
            throw RekalException.cannot("write " + folder.resolve(FILE), cause);
        }
    }

    /** Cuts off a torn last line, and ends one that is whole. */
    private RandomAccessFile open() throws IOException {
        RandomAccessFile opened = new RandomAccessFile(
                SafeFiles.createFolder(folder).resolve(FILE).toFile(), "rw");
        long end = started ? opened.length() : 0;
        for (; end > 0; end--) {
            opened.seek(end - 1);
            if (opened.read() == '\n') {
                break;
            }
        }
        byte[] tail = new byte[(int) (opened.length() - end)];
        opened.seek(end);
        opened.readFully(tail);
        if (started && JsonText.only(tail, 0, tail.length).isPresent()) {
            opened.write('\n');
        } else {
            opened.setLength(end);
        }
        if (opened.length() == 0) {
            opened.write(
                    (JsonText.write(Json.object("schema", SCHEMA, "format", FORMAT, "ts", now(), "subject", subject))
                                    + "\n")
                            .getBytes(UTF_8));
        }
        return opened;
    }

    @Override
    public void close() {
        IOUtils.closeWhileHandlingException(file);
    }
}
