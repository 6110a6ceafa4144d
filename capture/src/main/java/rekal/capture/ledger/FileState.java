package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Position;
import rekal.capture.session.SessionRef;

/**
 * A row of {@code checkpoint_state}: how far one transcript has been captured.
 *
 * @param family its session and that session's subagents; null until a record shows that the file belongs here
 */
public record FileState(
        String path, Position position, @Nullable String family) {
    public static Collection<FileState> all(Ledger ledger) {
        return load(ledger, paths(ledger)).values();
    }

    /** When the ledger last stored how far this transcript is captured. */
    public Optional<Instant> savedAt(Ledger ledger) {
        return Receipt.timeOfLast(ledger, "SELECT batch FROM checkpoint_state WHERE file_path = ?", path);
    }

    /** The transcripts that have been captured. */
    public static List<String> paths(Ledger ledger) {
        return ledger.select("SELECT file_path FROM checkpoint_state", row -> row.text(1));
    }

    /** The transcripts of one {@link SessionRef#family}. */
    public static List<String> pathsOf(Ledger ledger, String family) {
        return ledger.select("SELECT file_path FROM checkpoint_state WHERE family = ?", row -> row.text(1), family);
    }

    /** Those of the transcripts that lost a part, last captured first. */
    public static List<FileState> withLosses(Ledger ledger) {
        List<String> paths = ledger.select(
                "SELECT file_path FROM checkpoint_state WHERE damaged_records + oversized_lines > 0 OR contains(cursor, ?) ORDER BY batch DESC, file_path",
                row -> row.text(1),
                '"' + Position.EXCEEDED + "\":");
        Map<String, FileState> states = load(ledger, paths);
        return paths.stream().map(path -> requireNonNull(states.get(path))).toList();
    }

    /** Those of the transcripts that have drift, and those that have no cursor to keep it in. */
    public static Map<String, FileState> withPossibleDrift(Ledger ledger) {
        return load(
                ledger,
                ledger.select(
                        "SELECT file_path FROM checkpoint_state WHERE cursor IS NULL OR contains(cursor, ?)",
                        row -> row.text(1),
                        '"' + Position.DRIFT + "\":"));
    }

    public static Map<String, FileState> load(Ledger ledger, Collection<String> paths) {
        Map<String, FileState> states = new HashMap<>();
        ledger.forEach(
                "SELECT file_path, byte_size, file_hash, cursor, damaged_records, oversized_lines, family"
                        + " FROM checkpoint_state WHERE file_path IN " + Sql.LIST,
                row -> {
                    Position position = new Position(
                            row.number(2), row.text(3), JsonText.parse(row.text(4)), row.integer(5), row.integer(6));
                    states.put(row.text(1), new FileState(row.text(1), position, row.textOrNull(7)));
                },
                Sql.list(paths));
        return states;
    }

    static void append(Ledger ledger, Collection<FileState> states, long batch) {
        ledger.append("checkpoint_state", appender -> {
            for (FileState state : states) {
                Position position = state.position();
                appender.beginRow()
                        .append(state.path())
                        .append(position.byteSize())
                        .append(position.fileHash())
                        .append(
                                position.cursor().isPresent()
                                        ? position.cursor().toString()
                                        : null)
                        .append(state.family())
                        .append(position.damaged())
                        .append(position.oversized())
                        .append(batch)
                        .endRow();
            }
        });
    }
}
