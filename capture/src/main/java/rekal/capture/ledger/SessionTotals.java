package rekal.capture.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Failures.Call;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;
import rekal.capture.session.ToolUse;

/**
 * What some sessions' rows add up to. Each table has a plain query of its own: DuckDB takes longer to plan one that joins
 * them than to run them all.
 */
final class SessionTotals {
    /** The sums of one session. */
    static final class Totals {
        final Map<String, Long> branches = new HashMap<>();
        final List<CodeChanges.Edit> edits = new ArrayList<>();
        final List<CodeChanges.CommitCommand> commands = new ArrayList<>();
        final Rewinds rewinds = new Rewinds();
        String title = "";
        int turns;
        int calls;

        @Nullable
        Instant ended;

        /** In the order of their first use. */
        List<String> branches() {
            return branches.keySet().stream()
                    .sorted(Comparator.<String, Long>comparing(branch -> branches.getOrDefault(branch, 0L))
                            .thenComparing(branch -> branch))
                    .toList();
        }

        /** A session whose talk has expired, or was not shared, is known by its first commit. */
        private void titleByCommit() {
            if (lacksTitle()) {
                title = commands.stream()
                        .map(CodeChanges.CommitCommand::subject)
                        .filter(subject -> !subject.isEmpty())
                        .findFirst()
                        .orElse(title);
            }
        }

        private boolean lacksTitle() {
            return turns > 0 && (title.isEmpty() || title.equals(Redactor.EXPIRED));
        }

        private void span(QueryRow row) {
            if (row.value(2) != null) {
                branches.merge(row.text(2), row.number(3), Math::min);
            }
            Instant last = row.time(4);
            ended = ended == null || (last != null && last.isAfter(ended)) ? last : ended;
        }
    }

    private static final String SPAN = "SELECT session_id, branch, epoch_ms(min(ts)), epoch_ms(max(ts)), ";

    private final Map<String, Totals> totals = new HashMap<>();
    private final Ledger ledger;
    private final String own;
    private final String wanted;

    /** With {@code asOf}, what came later does not count. */
    SessionTotals(Ledger ledger, Collection<String> ids, @Nullable Instant asOf) {
        this.ledger = ledger;
        own = " WHERE session_id IN " + Sql.among(ids);
        wanted = asOf == null ? own : own + " AND (ts IS NULL OR NOT " + isAfter(asOf) + ")";
        ledger.forEach(SPAN + "max(turn_index) + 1 FROM turn_records" + wanted + " GROUP BY ALL", row -> {
            Totals session = of(row.text(1));
            session.span(row);
            session.turns = Math.max(session.turns, row.integer(5));
        });
        ledger.forEach(SPAN + "count(*) FROM call_records" + wanted + " GROUP BY ALL", row -> {
            Totals session = of(row.text(1));
            session.span(row);
            session.calls += row.integer(5);
        });
        readTitles(asOf);
        ledger.forEach(
                "SELECT session_id, turn_index, epoch_ms(ts), printed_hash, subject FROM session_commits" + wanted
                        + " ORDER BY ts, subject",
                row -> of(row.text(1))
                        .commands
                        .add(new CodeChanges.CommitCommand(row.integer(2), row.number(3), row.text(4), row.text(5))));
        ledger.forEach(
                "SELECT session_id, first_turn, last_turn FROM rewinds" + own,
                row -> of(row.text(1)).rewinds.add(row.integer(2), row.integer(3)));
        readEdits();
        totals.values().forEach(Totals::titleByCommit);
        if (asOf == null) {
            titleByNotes();
        }
    }

    /** For those that made no commit themselves either. */
    private void titleByNotes() {
        List<String> untitled =
                totals.keySet().stream().filter(id -> of(id).lacksTitle()).toList();
        if (!untitled.isEmpty()) {
            ledger.forEach(
                    "SELECT session_id, first(text ORDER BY kind <> 'goal', batch, seq) FROM notes WHERE session_id IN "
                            + Sql.among(untitled) + " GROUP BY ALL",
                    row -> of(row.text(1)).title = Titles.shorten("model's note: " + row.text(2)));
        }
    }

    private static String isAfter(Instant moment) {
        return "epoch_ms(ts) > " + moment.toEpochMilli();
    }

    /** A title has no time. One that was captured after later turns may tell of them, and stands only for want of another. */
    private void readTitles(@Nullable Instant asOf) {
        String late = asOf == null
                ? "false"
                : "batch IN (SELECT batch FROM batches WHERE %1$s) AND session_id IN (SELECT session_id FROM turn_records%2$s AND %1$s)"
                        .formatted(isAfter(asOf), own);
        ledger.forEach(
                "SELECT session_id, title, " + late + " FROM title_records" + own + " ORDER BY rank, batch", row -> {
                    Totals session = of(row.text(1));
                    if (!row.flag(3) || session.title.isEmpty()) {
                        session.title = row.text(2);
                    }
                });
    }

    private void readEdits() {
        Set<Call> failed = new HashSet<>();
        Set<Call> refused = new HashSet<>();
        Map<Call, long[]> reported = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, call_ref, outcome = 'ok', line_hashes, outcome = 'refused' FROM result_records"
                        + own + " AND (outcome <> 'ok' OR line_hashes IS NOT NULL)",
                row -> {
                    Call call = new Call(row.text(1), row.number(2));
                    if (row.flag(3)) {
                        reported.put(call, row.numbers(4));
                    } else {
                        (row.flag(5) ? refused : failed).add(call);
                    }
                });
        ledger.forEach(
                "SELECT session_id, call_ref, turn_index, epoch_ms(ts), path, line_hashes, tool FROM call_records"
                        + wanted + " AND is_edit AND path IS NOT NULL ORDER BY call_order",
                row -> {
                    Call call = new Call(row.text(1), row.number(2));
                    if (!refused.contains(call)
                            && (!failed.contains(call) || row.text(7).equals(ToolUse.SHELL_WRITE))) {
                        long[] lines = reported.get(call);
                        of(call.sessionId())
                                .edits
                                .add(new CodeChanges.Edit(
                                        row.integer(3),
                                        row.number(4),
                                        row.text(5),
                                        lines == null ? row.numbers(6) : lines));
                    }
                });
    }

    Totals of(String id) {
        return totals.computeIfAbsent(id, _ -> new Totals());
    }
}
