package rekal.agents.kiro;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Role;

/** Tells the messages of a session of the older IDE. They have no times, and an answer is mostly a stub that names an {@link Execution}. */
final class EditorHistory {
    private final SessionTracker tracker;
    private final PathTracker path;
    private final ExecutionFiles executions;
    private final Instant estimate;
    private final TextCounts said = new TextCounts(Json.ABSENT);
    private String prompt = "";

    EditorHistory(SessionTracker tracker, PathTracker path, ExecutionFiles executions, Instant estimate) {
        this.tracker = tracker;
        this.path = path;
        this.executions = executions;
        this.estimate = estimate;
    }

    void tell(List<Json> entries) {
        Execution next = Execution.UNKNOWN;
        for (int at = 0; at < entries.size() && !path.hasEnough(); at++) {
            Json message = entries.get(at).get("message");
            String role = message.text("role");
            String text = Fields.content(message.get("content"));
            String id = requireNonNullElse(message.textOrNull("id"), said.add(role, text));
            String executionId = executionIdAt(entries, at);
            Execution execution = at == 0 ? read(executionId) : next;
            next = read(executionIdAt(entries, at + 1));
            tracker.at(estimate);
            if (role.equals("user")) {
                // A prompt is sent when the execution that answers it starts.
                tracker.at(next.startTime());
                prompt = text;
                tracker.turn(id, Role.HUMAN, text);
            } else if (role.equals("assistant") && executionId.isEmpty()) {
                tracker.turn(id, Role.ASSISTANT, text);
            } else if (role.equals("assistant")) {
                answer(id, text, executionId, execution);
            }
        }
    }

    /** The execution of an answer. Its id may also be on the prompt before, or on an entry of its own after. Empty if there is none. */
    private static String executionIdAt(List<Json> entries, int at) {
        if (!roleAt(entries, at).equals("assistant")) {
            return "";
        }
        List<Json> holders =
                new ArrayList<>(List.of(entries.get(at), entries.get(at).get("message")));
        if (at + 1 < entries.size() && roleAt(entries, at + 1).isEmpty()) {
            holders.add(entries.get(at + 1));
        }
        if (roleAt(entries, at - 1).equals("user")) {
            holders.add(entries.get(at - 1));
        }
        return holders.stream()
                .map(holder -> holder.text("executionId"))
                .filter(id -> !id.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static String roleAt(List<Json> entries, int at) {
        return at < 0 || at >= entries.size()
                ? ""
                : entries.get(at).get("message").text("role");
    }

    private Execution read(String id) {
        return id.isEmpty() ? Execution.UNKNOWN : executions.read(id);
    }

    /** The answer has the stub's key, so it takes the place of a stub that is stored. The stub never takes the answer's. */
    private void answer(String id, String stored, String executionId, Execution execution) {
        String answer = execution.answer(prompt);
        tracker.at(execution.startTime());
        if (!answer.isEmpty()) {
            tracker.turn(id, Role.ASSISTANT, answer);
        } else if (stored.isBlank() || stored.strip().equals(Execution.STUB)) {
            tracker.keep(id, path);
        } else {
            tracker.turn(id, Role.ASSISTANT, stored);
        }
        tracker.usage(id, execution.model(), 0, 0, 0, 0);
        execution.tellCalls(executionId, tracker);
    }
}
