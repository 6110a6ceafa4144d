package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.SessionRef;

/** Finds stored records by their time, which outlasts forgetting and expiry, and which a fork keeps. */
public record TimedRecords(Ledger ledger) {
    private static final String TIMES = "(SELECT unnest(string_split(?, chr(31)))::BIGINT)";

    /**
     * A turn, a tool call or a response's tokens.
     *
     * @param session its {@link SessionRef#identity}
     * @param texts of a turn, each of its revisions; else empty
     */
    public record Timed(String session, Table table, long epochMillis, List<String> texts) {}

    /** The times of those of some turns at which another session has a turn too. */
    public Set<Long> timesSharedWithOthers(List<Timed> turns) {
        Map<Long, List<Timed>> byTime = turns.stream().collect(Collectors.groupingBy(Timed::epochMillis));
        Set<Long> shared = new HashSet<>();
        ledger.forEach(
                "SELECT DISTINCT epoch_ms(ts), source, native_id, parent_native_id FROM turn_records JOIN session_records s ON s.id = session_id"
                        + " WHERE epoch_ms(ts) IN " + TIMES,
                row -> {
                    String session = SessionRef.identity(row.text(2), row.text(3), row.textOrNull(4));
                    if (byTime.getOrDefault(row.number(1), List.of()).stream()
                            .anyMatch(turn -> !turn.session().equals(session))) {
                        shared.add(row.number(1));
                    }
                },
                Sql.list(byTime.keySet()));
        return shared;
    }

    /** One agent's records at some times. With {@code before}, a session's id, only those of sessions that were stored earlier. */
    public List<Timed> at(String source, Collection<Long> epochMillis, @Nullable String before) {
        Map<UUID, Timed> found = new LinkedHashMap<>();
        for (Table table : List.of(Table.TURN_RECORDS, Table.CALL_RECORDS, Table.USAGE_RECORDS)) {
            ledger.forEach(
                    """
                    SELECT record_key, native_id, parent_native_id, epoch_ms(ts), %s FROM %s r JOIN session_records s ON s.id = r.session_id
                    WHERE source = ? AND record_key IS NOT NULL AND epoch_ms(ts) IN %s
                      AND NOT EXISTS (FROM session_records own WHERE own.id = ? AND (own.batch << 32) + own.seq <= (s.batch << 32) + s.seq)
                    ORDER BY r.batch, r.seq""".formatted(table == Table.TURN_RECORDS ? "content" : "NULL", table.label(), TIMES),
                    row -> {
                        String session = SessionRef.identity(source, row.text(2), row.textOrNull(3));
                        Timed record = found.computeIfAbsent(
                                row.key(1), _ -> new Timed(session, table, row.number(4), new ArrayList<>()));
                        Optional.ofNullable(row.textOrNull(5)).ifPresent(record.texts()::add);
                    },
                    source,
                    Sql.list(epochMillis),
                    Objects.requireNonNullElse(before, ""));
        }
        return List.copyOf(found.values());
    }
}
