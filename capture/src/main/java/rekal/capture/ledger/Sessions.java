package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.session.Role;

/** Reads sessions and their conversations from a ledger. */
public final class Sessions {
    /** A tool call that names a path or a command. */
    public record StoredCall(int order, int turn, @Nullable Instant time, String tool, String target) {}

    private static final int MAX_CANDIDATES = 4;

    private final Ledger ledger;

    public Sessions(Ledger ledger) {
        this.ledger = ledger;
    }

    /** The id of the one session whose id or native id starts with a prefix. */
    public Optional<String> resolve(String prefix) {
        List<String> exact = ledger.select(
                "SELECT id FROM session_records WHERE native_id = ? ORDER BY id", row -> row.text(1), prefix);
        List<String> ids = !exact.isEmpty()
                ? exact
                : ledger.select(
                        "SELECT id FROM session_records WHERE starts_with(id, upper($1)) OR starts_with(lower(native_id), lower($1)) ORDER BY id",
                        row -> row.text(1),
                        prefix);
        if (ids.size() > 1) {
            throw new RekalException("'" + prefix + "' names " + ids.size() + " sessions. Give more of the id, such as "
                    + String.join(
                            ", ",
                            ids.stream()
                                    .limit(MAX_CANDIDATES)
                                    .map(Ulid::shorten)
                                    .toList()) + ".");
        }
        return ids.stream().findFirst();
    }

    /** The sessions whose description changed after a batch, in the order of capture. */
    public List<String> changedSince(long batch) {
        return ledger.select("""
                WITH changed AS (
                    SELECT id FROM session_records WHERE batch > $1
                    UNION SELECT session_id FROM turn_records WHERE batch > $1
                    UNION SELECT session_id FROM call_records WHERE batch > $1
                    UNION SELECT session_id FROM result_records WHERE batch > $1
                    UNION SELECT session_id FROM title_records WHERE batch > $1)
                SELECT id FROM session_records
                WHERE id IN (FROM changed) OR parent_native_id IN (SELECT native_id FROM session_records WHERE batch > $1)
                ORDER BY batch, id""", row -> row.text(1), batch);
    }

    /** The sessions of which a turn was rewritten after a batch. */
    public Set<String> revisedSince(long batch) {
        return Set.copyOf(ledger.select(
                "SELECT DISTINCT session_id FROM turn_records WHERE batch > ? AND revision > 0",
                row -> row.text(1),
                batch));
    }

    /** Describes sessions. The repository turns the short hashes that commands printed into commits. */
    public List<StoredSession> describe(Collection<String> ids, Repository repository) {
        SessionFacts facts = new SessionFacts(ledger, ids, repository);
        return ledger.select(
                """
                WITH wanted(session_id) AS %s
                SELECT id, number, source, native_id, parent_session_id, actor_type, user_email, branch, title,
                       epoch_ms(coalesce(started_at, captured_at)),
                       epoch_ms(coalesce(greatest(t.ended, c.ended), captured_at)), epoch_ms(captured_at), t.turns, c.calls
                FROM sessions s
                JOIN (SELECT id, row_number() OVER (ORDER BY batch, id) - 1 AS number FROM session_records) USING (id)
                LEFT JOIN (SELECT session_id, max(turn_index) + 1 AS turns, max(ts) AS ended FROM turn_records
                           SEMI JOIN wanted USING (session_id) GROUP BY ALL) t ON t.session_id = id
                LEFT JOIN (SELECT session_id, count(*) AS calls, max(ts) AS ended FROM call_records
                           SEMI JOIN wanted USING (session_id) GROUP BY ALL) c ON c.session_id = id
                WHERE id IN (FROM wanted) ORDER BY number""".formatted(Ledger.LIST),
                row -> {
                    String id = row.text(1);
                    return new StoredSession(
                            id,
                            row.integer(2),
                            row.text(3),
                            row.text(4),
                            row.textOrNull(5),
                            row.text(6),
                            row.textOrNull(7),
                            row.textOrNull(8),
                            row.text(9),
                            requireNonNull(row.time(10)),
                            requireNonNull(row.time(11)),
                            requireNonNull(row.time(12)),
                            row.integer(13),
                            row.integer(14),
                            facts.branches(id),
                            facts.commits(id),
                            facts.files(id));
                },
                Ledger.list(ids));
    }

    /** The turns of each session, from the given index on. */
    public Map<String, List<StoredTurn>> turns(Map<String, Integer> from) {
        Map<String, List<StoredTurn>> turns = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, turn_index, role, content, epoch_ms(ts), abandoned FROM turns"
                        + since("turn_index"),
                row -> turns.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(new StoredTurn(
                                row.integer(2), Role.of(row.text(3)), row.text(4), row.time(5), row.flag(6))),
                Ledger.list(from.keySet()),
                Ledger.list(from.values()));
        turns.values().forEach(list -> list.sort(Comparator.comparingInt(StoredTurn::index)));
        return turns;
    }

    /** The calls of each session that name a path or a command, from the given order on. */
    public Map<String, List<StoredCall>> calls(Map<String, Integer> from) {
        Map<String, List<StoredCall>> calls = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, call_order, turn_index, epoch_ms(ts), tool, concat_ws(' ', path, cmd_prefix) AS target"
                        + " FROM call_records" + since("call_order") + " AND target <> ''",
                row -> calls.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(new StoredCall(row.integer(2), row.integer(3), row.time(4), row.text(5), row.text(6))),
                Ledger.list(from.keySet()),
                Ledger.list(from.values()));
        calls.values().forEach(list -> list.sort(Comparator.comparingInt(StoredCall::order)));
        return calls;
    }

    private static String since(String column) {
        return " JOIN (SELECT unnest(string_split(?, chr(31))) AS session_id, unnest(string_split(?, chr(31)))::INTEGER AS first)"
                + " USING (session_id) WHERE " + column + " >= first";
    }

    /** The ids of a session's subagents, oldest first. */
    public List<String> subagents(String id) {
        return ledger.select("SELECT id FROM sessions WHERE parent_session_id = ? ORDER BY id", row -> row.text(1), id);
    }
}
