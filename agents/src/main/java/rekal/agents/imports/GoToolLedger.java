package rekal.agents.imports;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.Tools;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.ledger.ForeignDatabase;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.ImportFile;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** The {@code .rekal/data.db} of rekal-dev/rekal-cli. It stores a session again at every commit; the copies open alike, and so become one. */
final class GoToolLedger {
    private GoToolLedger() {}

    static void read(ImportFile input, EventSink sink) throws IOException {
        try (ForeignDatabase database = new ForeignDatabase(input.file().path())) {
            Set<String> tables = database.tables();
            if (!tables.containsAll(Set.of("sessions", "turns", "tool_calls"))) {
                throw new IOException(
                        tables.contains("ledger_info")
                                ? "it is a ledger of this rekal, not of the Go tool"
                                : "it is a DuckDB database without the tables of rekal-dev/rekal-cli");
            }
            Map<String, List<Message>> turns = new HashMap<>();
            Map<Message, Message> shared = new HashMap<>();
            database.forEach(
                    "SELECT session_id, role, content, epoch_ms(ts) FROM turns ORDER BY turn_index",
                    row -> Message.roleOf(row.text(2))
                            .map(role -> new Message(role, row.text(3), row.number(4) > 0 ? row.time(4) : null, 0))
                            .ifPresent(message -> turns.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                                    .add(shared.computeIfAbsent(message, _ -> message))));
            Map<String, List<ToolUse>> calls = new HashMap<>();
            database.forEach(
                    "SELECT session_id, tool, path, cmd_prefix FROM tool_calls ORDER BY call_order",
                    row -> calls.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                            .add(new ToolUse(
                                    row.text(2),
                                    named(row.text(3)),
                                    named(row.text(4)),
                                    Tools.uses(row.text(2), Json.ABSENT, "")
                                            .getFirst()
                                            .edit(),
                                    Written.NOTHING)));
            database.forEach(
                    "SELECT id, user_email, branch FROM sessions ORDER BY captured_at, id",
                    row -> tell(
                            turns.getOrDefault(row.text(1), List.of()),
                            calls.getOrDefault(row.text(1), List.of()),
                            named(row.text(2)),
                            named(row.text(3)),
                            input,
                            sink));
        } catch (RekalException failure) {
            throw new IOException(
                    "DuckDB cannot read it: " + RekalException.reason(requireNonNullElse(failure.getCause(), failure)),
                    failure);
        }
    }

    private static @Nullable String named(String value) {
        return value.isEmpty() ? null : value;
    }

    /** Its calls have no place among the turns, so they follow those of the first copy that has them. */
    private static void tell(
            List<Message> turns,
            List<ToolUse> calls,
            @Nullable String email,
            @Nullable String branch,
            ImportFile input,
            EventSink sink) {
        if (turns.isEmpty()) {
            return;
        }
        SessionTracker tracker = Message.trackerOf(turns, "", input, sink);
        tracker.onBranch(branch);
        Message.tell(turns, "", null, tracker);
        for (int order = 0; order < calls.size(); order++) {
            ToolUse use = calls.get(order);
            tracker.call(order + use.tool() + use.path() + use.command(), List.of(use));
        }
        if (email != null) {
            tracker.author(email);
        }
    }
}
