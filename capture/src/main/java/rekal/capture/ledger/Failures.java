package rekal.capture.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the commands that failed, with what their sessions did around them. */
public record Failures(Ledger ledger) {
    /** Names a call by what pairs it with its result. */
    public record Call(String sessionId, long ref) {}

    /**
     * A shell command or an edit.
     *
     * @param turn the one that it followed
     * @param command empty for an edit
     * @param edited the file of an edit; else empty
     * @param diagnostics what a failed command said, the most telling line first
     */
    public record Step(
            int turn,
            @Nullable Instant time,
            String command,
            String edited,
            boolean passed,
            List<String> diagnostics) {}

    /** The starts of some calls' commands. A call that is no command, was forgotten or has diagnostics already has no entry. */
    public Map<Call, String> undiagnosedCommands(Collection<Call> calls) {
        Map<Call, String> commands = new HashMap<>();
        if (!calls.isEmpty()) {
            ledger.forEach(
                    "SELECT session_id, call_ref, cmd_prefix FROM call_records ANTI JOIN diagnostic_records USING (session_id, call_ref) WHERE cmd_prefix IS NOT NULL AND session_id IN "
                            + Sql.among(calls.stream()
                                    .map(Call::sessionId)
                                    .distinct()
                                    .toList()),
                    row -> commands.put(new Call(row.text(1), row.number(2)), row.text(3)));
        }
        return commands;
    }

    /** The start of a call's command, which is empty for another tool. Absent if the ledger lacks the call. */
    public Optional<String> commandOf(Call call) {
        return ledger
                .select(
                        "SELECT coalesce(cmd_prefix, '') FROM call_records WHERE session_id = ? AND call_ref = ? ORDER BY 1 DESC",
                        row -> row.text(1),
                        call.sessionId(),
                        call.ref())
                .stream()
                .findFirst();
    }

    /** The start of the command of each call that failed. */
    public Map<Call, String> failedCommands() {
        Map<Call, String> commands = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, call_ref, cmd_prefix FROM call_records SEMI JOIN (FROM result_records WHERE outcome = 'error') USING (session_id, call_ref) WHERE cmd_prefix IS NOT NULL",
                row -> commands.put(new Call(row.text(1), row.number(2)), row.text(3)));
        return commands;
    }

    /** By session, in order. A session with no diagnostics has no entry. */
    public Map<String, List<Step>> stepsOf(Collection<String> sessions) {
        Map<Call, List<String>> lines = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, call_ref, error FROM diagnostic_records WHERE error IS NOT NULL AND session_id IN "
                        + Sql.among(sessions) + " ORDER BY line_number",
                row -> lines.computeIfAbsent(new Call(row.text(1), row.number(2)), _ -> new ArrayList<>())
                        .add(row.text(3)));
        Map<String, List<Step>> steps = new HashMap<>();
        if (lines.isEmpty()) {
            return steps;
        }
        String own = " session_id IN "
                + Sql.among(
                        lines.keySet().stream().map(Call::sessionId).distinct().toList());
        Map<Call, Boolean> passed = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, call_ref, outcome = 'ok' FROM result_records WHERE" + own,
                row -> passed.merge(new Call(row.text(1), row.number(2)), row.flag(3), Boolean::logicalAnd));
        ledger.forEach(
                "SELECT session_id, call_ref, turn_index, epoch_ms(ts), cmd_prefix, path, is_edit FROM call_records WHERE (cmd_prefix IS NOT NULL OR is_edit) AND"
                        + own + " ORDER BY turn_index, call_order",
                row -> {
                    Call call = new Call(row.text(1), row.number(2));
                    boolean isEdit = row.flag(7);
                    steps.computeIfAbsent(call.sessionId(), _ -> new ArrayList<>())
                            .add(new Step(
                                    row.integer(3),
                                    row.time(4),
                                    isEdit ? "" : row.text(5),
                                    isEdit ? row.text(6) : "",
                                    passed.getOrDefault(call, isEdit),
                                    isEdit ? List.of() : lines.getOrDefault(call, List.of())));
                });
        return steps;
    }
}
