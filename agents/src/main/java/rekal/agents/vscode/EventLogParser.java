package rekal.agents.vscode;

import java.util.LinkedHashMap;
import java.util.Map;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;

/** Turns the extension's log of a conversation into events. It has no tool output, and no exit codes. */
final class EventLogParser implements RecordParser {
    private final SessionTracker tracker;
    private final TextCounts said;
    private final ChatEvents conversation;

    /** By the model's id, the calls that await their result. */
    private final Map<String, String> open = new LinkedHashMap<>();

    EventLogParser(String id, String folder, Json state, EventSink sink) {
        tracker = new SessionTracker(CopilotChat.SOURCE, id, folder, state, sink);
        said = new TextCounts(state.get("said"));
        conversation = new ChatEvents(tracker, said::add);
        state.get("open").fields().forEach((call, told) -> open.put(call, told.text()));
    }

    @Override
    public Object state() {
        return tracker.state("said", said.state(), "open", open);
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        String type = record.text("type");
        return RecordCounts.Kind.of(
                type.endsWith(".message") && record.get("data").get("content").isText(), type.startsWith("session."));
    }

    @Override
    public void accept(Json record) {
        Json data = record.get("data");
        tracker.at(record.get("timestamp"));
        if (record.text("type").equals("session.start")) {
            tracker.identify(data.text("sessionId"), null);
        }
        tracker.launch(false);
        // Its hash, because the strings of a saved state are redacted.
        String call = Long.toString(Hashes.text(data.text("toolCallId")) >>> 1, Character.MAX_RADIX);
        switch (record.text("type")) {
            case "user.message" -> conversation.prompt(data.text("content"));
            case "assistant.message" -> conversation.turn(Role.ASSISTANT, data.text("content"));
            case "tool.execution_start" ->
                open.put(
                        call, conversation.call(data.text("toolCallId"), data.text("toolName"), data.get("arguments")));
            case "tool.execution_complete" -> {
                String id = open.remove(call);
                if (id != null) {
                    tracker.result(
                            id,
                            data.get("success").isTrue() ? Outcome.OK : Outcome.ERROR,
                            data.get("result").text("content"));
                }
            }
            default -> {}
        }
    }
}
