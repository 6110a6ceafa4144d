package rekal.capture.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Sqlite;

/**
 * Notices an agent's folder or database that gains conversations while its reader lists none, for any project.
 *
 * <p>Size alone would be a false alarm, since editors keep their settings in the same places. So what was written must look like a
 * conversation, and be clearly newer than the newest one that the reader does list.
 */
final class UnreadStores {
    /** A file must be this much newer than the newest listed transcript, since a working agent also writes backups and logs. */
    private static final Duration SIDE_FILES = Duration.ofDays(1);

    /** The names of files and folders in which agents keep messages beside their transcripts: saved chats, backups, logs and output. */
    private static final Pattern SIDE_NAME = Pattern.compile(
            "(?i)(?<![a-z])(?:checkpoints?|backups?|bak|snapshots?|saved|exports?|logs?|debug|telemetry|cache"
                    + "|tool-(?:results|outputs?)|agent-tools|chatEditingSessions)(?![a-z])");

    private static final int DEPTH = 5;
    private static final int NEWEST = 50;
    private static final int HEAD_BYTES = 64 << 10;

    /** What a stored message has, in lower case and without spaces. */
    private static final List<String> MARKS = List.of(
            "\":\"assistant\"",
            "\"role\":\"user\"",
            "\"role\":\"human\"",
            "\"role\":\"model\"",
            "\"speaker\":\"",
            "bubbleid:");

    private static final Pattern MESSAGE_TABLE = Pattern.compile("(?i)message|bubble|turns");
    private static final Pattern TIME =
            Pattern.compile("(?i)(?<=(?:created|timestamp)\\w{0,3}\":\"?)(?:\\d{13}|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z)");

    private final Set<Path> listed;
    private final Instant after;

    /** {@code found} is all that the reader lists in one folder. */
    UnreadStores(List<Findings.Found> found) {
        listed = found.stream().map(Findings.Found::path).collect(Collectors.toSet());
        after = found.stream()
                .map(file ->
                        Instant.EPOCH.plusNanos(file.stamp().modifiedNanos()).plus(SIDE_FILES))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    /** A file that has conversations which are not read. */
    Optional<Path> in(Path folder) {
        return files(folder, DEPTH)
                .filter(file -> !listed.contains(file) && file.toFile().lastModified() > after.toEpochMilli())
                .sorted(Comparator.comparingLong((Path file) -> -file.toFile().lastModified()))
                .limit(NEWEST)
                .filter(file -> hasConversation(file, folder))
                .findFirst();
    }

    /** A folder with a dot in its name is that of an editor's extension, which may be another agent. */
    private static Stream<Path> files(Path folder, int depth) {
        return new Findings().list(folder).stream().flatMap(entry -> {
            if (SIDE_NAME.matcher(entry.getFileName().toString()).find()) {
                return Stream.empty();
            }
            if (!Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                return Stream.of(entry).filter(Files::isRegularFile);
            }
            return depth == 0 || entry.getFileName().toString().contains(".")
                    ? Stream.empty()
                    : files(entry, depth - 1);
        });
    }

    private boolean hasConversation(Path file, Path folder) {
        try (InputStream input = Files.newInputStream(file)) {
            if (Sqlite.isDatabase(file)) {
                // Those further down are an editor's, one for each workspace.
                return folder.equals(file.getParent()) && Sqlite.read(file, this::hasConversation);
            }
            String head = new String(input.readNBytes(HEAD_BYTES), ISO_8859_1).replace(" ", "");
            return (head.startsWith("{") || head.startsWith("["))
                    && MARKS.stream().anyMatch(head::contains);
        } catch (IOException | Limit.Exceeded _) {
            return false;
        }
    }

    /** Looks at each table's newest rows. Only those that look like messages leave the database, since others may hold credentials. */
    private boolean hasConversation(Sqlite database) throws IOException {
        for (Json table : database.rows("""
                SELECT m.name, group_concat('ifnull(CAST("' || replace(c.name, '"', '""') || '" AS TEXT), '''')', ' || ') AS text
                FROM sqlite_master m, pragma_table_info(m.name) c
                WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%' AND m.sql NOT LIKE '%WITHOUT ROWID%' GROUP BY m.name""")) {
            String looksLikeMessage = MESSAGE_TABLE.matcher(table.text("name")).find()
                    ? "1"
                    : MARKS.stream()
                            .map(mark -> "instr(lower(text), '" + mark + "')")
                            .collect(Collectors.joining(" OR "));
            List<Json> messages = database.rows(
                    "SELECT text FROM (SELECT replace(substr(%s, 1, %s), ' ', '') AS text FROM \"%s\" ORDER BY rowid DESC LIMIT %s) WHERE %s"
                            .formatted(
                                    table.text("text"),
                                    HEAD_BYTES,
                                    table.text("name").replace("\"", "\"\""),
                                    NEWEST,
                                    looksLikeMessage));
            if (messages.stream().anyMatch(row -> listed.isEmpty() || isNew(row.text("text")))) {
                return true;
            }
        }
        return false;
    }

    private boolean isNew(String message) {
        return TIME.matcher(message)
                .results()
                .map(MatchResult::group)
                .map(time -> time.contains("T") ? Fields.time(time) : Instant.ofEpochMilli(Long.parseLong(time)))
                .filter(Objects::nonNull)
                .anyMatch(after::isBefore);
    }
}
