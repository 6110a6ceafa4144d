package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;

/** Reads sessions and their conversations from a ledger. */
public final class Sessions {
    /** A session, what it did to the code, and what was taken back. */
    public record Described(StoredSession session, CodeChanges work, List<Rewind> rewinds) {}

    /** Some turns that the user took back, both ends included. */
    public record Rewind(int firstTurn, int lastTurn) {
        public boolean has(int turn) {
            return turn >= firstTurn && turn <= lastTurn;
        }
    }

    private final Ledger ledger;

    public Sessions(Ledger ledger) {
        this.ledger = ledger;
    }

    /** The sessions whose description changed after a batch, in the order of capture. */
    public List<String> changedSince(long batch) {
        return ledger.select(
                """
                SELECT id FROM session_records
                WHERE batch > $1 OR parent_native_id IN (SELECT native_id FROM session_records WHERE batch > $1) OR id IN (
                    SELECT session_id FROM turn_records WHERE batch > $1
                    UNION ALL SELECT session_id FROM call_records WHERE batch > $1
                    UNION ALL SELECT session_id FROM result_records WHERE batch > $1
                    UNION ALL SELECT session_id FROM diagnostic_records WHERE batch > $1
                    UNION ALL SELECT session_id FROM rewinds WHERE batch > $1
                    UNION ALL SELECT session_id FROM title_records WHERE batch > $1
                    UNION ALL SELECT session_id FROM note_records WHERE batch > $1
                    UNION ALL SELECT session_id FROM note_corrections WHERE batch > $1)
                    OR id IN %s
                ORDER BY batch, id""".formatted(Sql.among(new LedgerNotes(ledger).sessionsReachedByRewinds(batch))),
                row -> row.text(1),
                batch);
    }

    /** The sessions that may have changed before their end after a batch: a turn was rewritten, or came from another clone. */
    public Set<String> revisedSince(long batch) {
        return Set.copyOf(ledger.select("""
                SELECT session_id FROM turn_records WHERE batch > $1
                    AND (revision > 0 OR id IN (SELECT id FROM turn_records WHERE revision < 0))
                UNION SELECT session_id FROM (SELECT session_id, batch FROM turn_records UNION ALL SELECT session_id, batch FROM call_records)
                WHERE batch > $1 AND batch IN (SELECT batch FROM batches WHERE batch > $1 AND kind IN ('sync', 'merge'))""", row -> row.text(1), batch));
    }

    /** Describes sessions, in the order of capture. */
    public List<Described> describe(Collection<String> ids) {
        return describe(ids, null);
    }

    /** A session, credited with its subagents' files, and those subagents. */
    public record Family(StoredSession session, List<StoredSession> subagents) {}

    /** With {@code asOf}, as it was then. */
    public Family family(String id, @Nullable Instant asOf) {
        Map<Boolean, List<StoredSession>> members =
                describe(Stream.concat(subagents(id).stream(), Stream.of(id)).toList(), asOf).stream()
                        .map(Described::session)
                        .collect(Collectors.partitioningBy(member -> member.id().equals(id)));
        List<StoredSession> subagents = members.getOrDefault(false, List.of());
        return new Family(members.getOrDefault(true, List.of()).getFirst().including(subagents), subagents);
    }

    private List<Described> describe(Collection<String> ids, @Nullable Instant asOf) {
        SessionTotals totals = new SessionTotals(ledger, ids, asOf);
        return ledger.select("""
            SELECT s.id, number, s.source, native_id, p.id, actor_type, user_email, branch,
                   epoch_ms(coalesce(started_at, captured_at)), epoch_ms(captured_at)
            FROM (SELECT *, row_number() OVER (ORDER BY batch, id) - 1 AS number FROM session_records) s
            LEFT JOIN (SELECT source, native_id AS parent_native_id, min(id) AS id FROM session_records GROUP BY ALL) p
                 USING (source, parent_native_id)
            WHERE s.id IN %s ORDER BY number""".formatted(Sql.among(ids)), row -> describe(row, totals.of(row.text(1))));
    }

    private static Described describe(QueryRow row, SessionTotals.Totals totals) {
        Instant captured = requireNonNull(row.time(10));
        return new Described(
                new StoredSession(
                        row.text(1),
                        row.integer(2),
                        row.text(3),
                        row.text(4),
                        row.textOrNull(5),
                        row.text(6),
                        row.textOrNull(7),
                        row.textOrNull(8),
                        totals.title,
                        requireNonNull(row.time(9)),
                        requireNonNullElse(totals.ended, captured),
                        captured,
                        totals.turns,
                        totals.calls,
                        totals.branches(),
                        totals.edits.stream()
                                .map(CodeChanges.Edit::path)
                                .distinct()
                                .sorted()
                                .toList()),
                new CodeChanges(totals.edits, totals.commands),
                totals.rewinds.ranges());
    }

    /** The turns of each session, from the given index on. */
    public Map<String, List<StoredTurn>> turns(Map<String, Integer> from) {
        Map<String, List<StoredTurn>> turns = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, turn_index, role, content, epoch_ms(ts), abandoned FROM turns"
                        + since("turn_index", from) + withinBatches("turn_records", from.keySet()),
                row -> turns.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(new StoredTurn(
                                row.integer(2), Role.of(row.text(3)), row.text(4), row.time(5), row.flag(6))));
        turns.values().forEach(list -> list.sort(Comparator.comparingInt(StoredTurn::index)));
        return turns;
    }

    /** The calls of each session that name a path or a command, from the given order on. */
    public Map<String, List<StoredCall>> calls(Map<String, Integer> from) {
        return calls(from, " AND target <> ''");
    }

    /** Also those that name neither, whose target is empty. */
    public List<StoredCall> allCalls(String session) {
        return calls(Map.of(session, 0), "").getOrDefault(session, List.of());
    }

    /** By the order of each call of a session. */
    public Map<Integer, CallDetail> details(String session) {
        String own = " WHERE session_id IN " + Sql.among(List.of(session));
        Map<String, List<String>> errors = new HashMap<>();
        ledger.forEach(
                "SELECT tool_call_id, error FROM diagnostics" + own + " ORDER BY line_number",
                row -> errors.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(row.text(2)));
        Map<Integer, CallDetail> details = new HashMap<>();
        ledger.forEach(
                "SELECT id, call_order, outcome, coalesce(cmd_prefix, '') FROM tool_calls" + own,
                row -> details.put(
                        row.integer(2),
                        new CallDetail(
                                row.value(3) == null
                                        ? null
                                        : Outcome.valueOf(row.text(3).toUpperCase(Locale.ROOT)),
                                row.text(4).length() >= LedgerRow.COMMAND_PREFIX,
                                errors.getOrDefault(row.text(1), List.of()))));
        return details;
    }

    private Map<String, List<StoredCall>> calls(Map<String, Integer> from, String condition) {
        Map<String, List<StoredCall>> calls = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, call_order, turn_index, epoch_ms(ts), tool, concat_ws(' ', path, cmd_prefix) AS target"
                        + " FROM call_records" + since("call_order", from)
                        + withinBatches("call_records", from.keySet()) + condition,
                row -> calls.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(new StoredCall(row.integer(2), row.integer(3), row.time(4), row.text(5), row.text(6))));
        calls.values().forEach(list -> list.sort(Comparator.comparingInt(StoredCall::order)));
        return calls;
    }

    /** DuckDB cannot skip blocks by a long list of ids, and would read every session's text. It can by a range of batches. */
    private String withinBatches(String table, Set<String> ids) {
        return ids.size() <= Sql.FEW
                ? ""
                : ledger.select(
                                "SELECT min(batch), max(batch) FROM " + table + " WHERE session_id IN "
                                        + Sql.among(ids),
                                row -> " AND batch BETWEEN " + row.number(1) + " AND " + row.number(2))
                        .getFirst();
    }

    private static String since(String column, Map<String, Integer> from) {
        Map<Integer, List<String>> byStart =
                from.keySet().stream().collect(Collectors.groupingBy(id -> from.getOrDefault(id, 0)));
        return " WHERE session_id IN " + Sql.among(from.keySet())
                + byStart.entrySet().stream()
                        .filter(start -> start.getKey() > 0)
                        .map(start -> " AND (" + column + " >= " + start.getKey() + " OR session_id NOT IN "
                                + Sql.among(start.getValue()) + ")")
                        .collect(Collectors.joining());
    }

    /** Those of some sessions that a sync brought, and that have not gone on in this clone. */
    public Set<String> synced(Collection<String> ids) {
        return Set.copyOf(ledger.select(
                "SELECT id FROM session_records WHERE batch IN (SELECT batch FROM batches WHERE kind = 'sync') AND id IN "
                        + Sql.among(ids) + " EXCEPT SELECT session_id FROM turn_records WHERE session_id IN "
                        + Sql.among(ids) + SealedRows.Origin.THIS_CLONE.condition(),
                row -> row.text(1)));
    }

    /** The ids of a session's subagents, oldest first. */
    public List<String> subagents(String id) {
        return ledger.select("SELECT id FROM sessions WHERE parent_session_id = ? ORDER BY id", row -> row.text(1), id);
    }

    /** The files that a session changed among some of its turns. */
    public List<String> filesEdited(String id, int firstTurn, int lastTurn) {
        return ledger.select(
                "SELECT DISTINCT path FROM tool_calls WHERE session_id = ? AND is_edit AND path IS NOT NULL AND coalesce(outcome, 'ok') = 'ok' AND turn_index BETWEEN ? AND ? ORDER BY path",
                row -> row.text(1),
                id,
                firstTurn,
                lastTurn);
    }
}
