package rekal.agents.kiro;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.EstimatedTimes;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.reader.Findings;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** Turns any of Kiro's four shapes of record into events. */
final class KiroParser implements RecordParser {
    private final SessionTracker tracker;
    private final PathTracker path;
    private final Path file;
    private final Json description;
    private final TextCounts said;
    private final Instant estimate;
    private final @Nullable String model;
    private long entries;
    private boolean afterPrompt;
    private boolean wentBack;

    /** {@code description} is the file beside a log. */
    KiroParser(String id, Findings.Found file, Json description, Json state, PathTracker path) {
        this.file = file.path();
        this.description = description;
        this.path = path;
        if (state.get("wentBack").isTrue()) {
            // The live path lists every undone turn, and only the whole log has the earlier ones.
            path.needWholeLog();
        }
        tracker = new SessionTracker(Kiro.SOURCE, id, file.folder(), state, path);
        // A session that a person started has this reason too, but no parent.
        if (description.text("session_created_reason").equalsIgnoreCase("subagent")) {
            tracker.identify(id, description.textOrNull("parent_session_id"));
        }
        tracker.moveTo(
                description.get("workspacePaths").texts().stream().findFirst().orElse(description.text("cwd")));
        tracker.at(description.get(description.get("createdAt").isPresent() ? "createdAt" : "created_at"));
        tracker.at(state.get("time"));
        said = new TextCounts(state.get("said"));
        estimate = EstimatedTimes.estimate(file, state);
        Json info = description.get("session_state").get("rts_model_state").get("model_info");
        model = (info.isPresent() ? info : description).textOrNull("model_id", "modelId");
    }

    static boolean isConversation(Json record) {
        return (Set.of("Prompt", "AssistantMessage").contains(record.text("kind"))
                        && record.get("data").get("content").isPresent())
                || Set.of("user", "assistant", "tool_call")
                        .contains(record.get("payload").text("type"))
                || record.get("history").items().stream()
                        .anyMatch(entry -> entry.get("user").isObject()
                                || entry.get("message").get("role").isText());
    }

    @Override
    public Object state() {
        return EstimatedTimes.noted(tracker.state("said", said.state(), "wentBack", wentBack));
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(
                isConversation(record),
                record.get("history").toString().equals("[]")
                        || record.get("payload").get("type").isText());
    }

    @Override
    public void accept(Json record) {
        tracker.moveTo(record.text("workspaceDirectory"));
        tracker.at(record.get("data").get("meta").get("timestamp"));
        tracker.at(record.get("timestamp"));
        tracker.launch(false);
        tracker.title(TitleKind.GENERATED, (record.get("history").isPresent() ? record : description).text("title"));
        followLog(record);
        line(record.text("kind"), record.get("data"));
        payload(record);
        TextCounts history = new TextCounts(Json.ABSENT);
        // The database keeps it in place of the history that was compacted.
        Fields.blocks(record.get("latest_summary")).stream()
                .limit(1)
                .forEach(summary -> tracker.turn(history.add("summary", summary), Role.SUMMARY, summary));
        List<Json> items = record.get("history").items();
        if (items.stream().anyMatch(entry -> entry.get("message").isObject())) {
            ExecutionFiles executions = new ExecutionFiles(file.resolveSibling(""), tracker.folder());
            new EditorHistory(tracker, path, executions, estimate).tell(items);
        } else {
            items.forEach(
                    entry -> exchange(entry, history, record.get("model_info").textOrNull("model_id")));
        }
    }

    /** The CLI's log goes back to an entry by its number, and the newer IDE's by its id. */
    private void followLog(Json record) {
        String kind = record.text("kind");
        Json payload = record.get("payload");
        path.mark(Long.toString(entries));
        path.mark("id " + record.text("id"));
        if (kind.equals("ResetTo")) {
            backTo(Long.toString(record.get("data").number("target_index")));
        } else if (kind.equals("CancelledPrompt")) {
            backTo(Long.toString(afterPrompt ? entries - 1 : entries));
        } else if (payload.text("type").equals("tombstone")
                && payload.text("kind").equals("checkpoint_revert")) {
            backTo("id " + payload.text("effectiveFromMessageId"));
        }
        afterPrompt = kind.equals("Prompt");
        entries++;
    }

    private void backTo(String mark) {
        wentBack = true;
        path.backTo(mark);
    }

    /** A line of the CLI's log. Only prompts are timed. */
    private void line(String kind, Json data) {
        List<Json> blocks = data.get("content").items();
        String text = blocks.stream()
                .filter(block -> block.text("kind").equals("text"))
                .map(block -> block.text("data"))
                .collect(Collectors.joining("\n"));
        String id = data.get("message_id").isText() || kind.isEmpty() ? data.text("message_id") : said.add(kind, text);
        switch (kind) {
            case "Prompt" -> tracker.turn(id, Role.HUMAN, text);
            case "AssistantMessage" -> {
                tracker.turn(id, Role.ASSISTANT, text);
                tracker.usage(id, model, 0, 0, 0, 0);
            }
            case "Compaction" -> tracker.turn(id, Role.SUMMARY, data.text("summary"));
            default -> {}
        }
        for (Json block : blocks) {
            Json tool = block.get("data");
            if (block.text("kind").equals("toolUse")) {
                tracker.call(tool.text("toolUseId"), tool.text("name"), tool.get("input"));
            } else if (block.text("kind").equals("toolResult")) {
                result(
                        tool.text("toolUseId"),
                        tool.text("status"),
                        tool.get("content").items().stream()
                                .map(part -> part.get("data"))
                                .toList());
            }
        }
    }

    private void result(String id, String status, List<Json> parts) {
        boolean failed = !status.equalsIgnoreCase("success")
                || parts.stream().anyMatch(part -> part.text("exit_status").matches("\\D*[1-9]\\d*"));
        tracker.result(
                id,
                failed ? Outcome.ERROR : Outcome.OK,
                parts.stream()
                        .map(part -> part.text() + part.text("stdout") + "\n" + part.text("stderr"))
                        .collect(Collectors.joining("\n")));
    }

    /** An entry of the CLI's database. */
    private void exchange(Json entry, TextCounts history, @Nullable String modelId) {
        Json user = entry.get("user");
        String prompt = user.get("content").get("Prompt").text("prompt");
        tracker.at(user.get("timestamp"));
        tracker.turn(history.add("human", prompt), Role.HUMAN, prompt);
        for (Json result : user.get("content")
                .get("ToolUseResults")
                .get("tool_use_results")
                .items()) {
            result(
                    result.text("tool_use_id"),
                    result.text("status"),
                    result.get("content").items().stream()
                            .flatMap(part -> part.fields().values().stream())
                            .toList());
        }
        Json assistant = entry.get("assistant");
        Json response = assistant.get(assistant.get("ToolUse").isPresent() ? "ToolUse" : "Response");
        String id = history.add("assistant", response.text("content"));
        tracker.at(assistant.get("timestamp"));
        tracker.turn(id, Role.ASSISTANT, response.text("content"));
        tracker.usage(id, modelId, 0, 0, 0, 0);
        response.get("tool_uses")
                .items()
                .forEach(use -> tracker.call(use.text("id"), use.text("name"), use.get("args")));
    }

    /** A line of the newer IDE's log. */
    private void payload(Json record) {
        Json payload = record.get("payload");
        if (!payload.isObject()) {
            return;
        }
        if (!record.get("timestamp").isPresent()) {
            tracker.at(estimate);
        }
        String id = record.get("id").isText() ? record.text("id") : said.add(payload.toString());
        String call = requireNonNullElse(payload.textOrNull("toolCallId"), id);
        switch (payload.text("type")) {
            case "tool_call" ->
                tracker.call(
                        call,
                        requireNonNullElse(payload.textOrNull("toolName", "name"), "tool"),
                        payload.get(payload.get("args").isPresent() ? "args" : "input"));
            case "tool_result" ->
                tracker.result(
                        call,
                        payload.get("success").toString().equals("false") ? Outcome.ERROR : Outcome.OK,
                        Fields.content(payload.get("content")));
            default ->
                speak(
                        id,
                        payload.text("operationType").equals("Reasoning") ? "" : payload.text("type"),
                        Fields.content(payload.get("content")));
        }
    }

    private void speak(String id, String role, String text) {
        if (role.equals("user")) {
            tracker.turn(id, Role.HUMAN, text);
        } else if (role.equals("assistant")) {
            tracker.turn(id, Role.ASSISTANT, text);
            tracker.usage(id, model, 0, 0, 0, 0);
        }
    }
}
