package rekal.agents.cline;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.EstimatedTimes;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Turns a task's messages into events. They have no ids, so their keys are made of their words. */
final class TaskParser implements RecordParser {
    private static final Pattern FAILURE = Pattern.compile(
            "The tool execution failed|Command failed with exit code|Command executed.{0,40}exit code:? [1-9]");

    private final SessionTracker tracker;
    private final Json listed;
    private final TextCounts said = new TextCounts(Json.ABSENT);

    /** The calls of the last response that await their result. */
    private final Deque<String> open = new ArrayDeque<>();

    /** {@code listed} is the task's entry in the list of tasks, and {@code time} serves for messages that have none. */
    TaskParser(String id, Json listed, String folder, Instant time, EventSink sink) {
        this.listed = listed;
        tracker = new SessionTracker(Cline.SOURCE, id, folder, Json.ABSENT, sink);
        tracker.moveTo(listed.text("cwdOnTaskInitialization"));
        tracker.at(time);
    }

    @Override
    public Object state() {
        return EstimatedTimes.noted(Json.object());
    }

    static boolean opensTask(Json message) {
        String text = Fields.content(message.get("content"));
        return message.text("role").equals("user") && text.startsWith("<task>") && text.contains(TaskText.ENVIRONMENT);
    }

    @Override
    public RecordCounts.Kind kindOf(Json record) {
        return RecordCounts.Kind.of(
                record.items().stream().anyMatch(message -> message.get("role").isText()),
                record.items().isEmpty() && !record.isObject());
    }

    /** A capture gives the whole list, and an import one message at a time. */
    @Override
    public void accept(Json record) {
        tracker.launch(false);
        for (Json message : record.isObject() ? List.of(record) : record.items()) {
            tracker.at(message.get("ts"));
            switch (message.text("role")) {
                case "user" -> request(message.get("content"));
                case "assistant" -> response(message.get("content"));
                default -> {}
            }
        }
        tracker.usage(
                "total",
                listed.textOrNull("modelId"),
                listed.number("tokensIn"),
                listed.number("tokensOut"),
                listed.number("cacheReads"),
                listed.number("cacheWrites"));
    }

    private void request(Json content) {
        for (Json block : content.items()) {
            if (block.text("type").equals("tool_result")) {
                String output = Fields.content(block.get("content"));
                open.remove(block.text("tool_use_id"));
                result(
                        block.text("tool_use_id"),
                        TaskText.RESULT.matcher(output).replaceFirst(""),
                        block.get("is_error").isTrue());
                turn(Role.HUMAN, TaskPrompts.typed(Fields.blocks(block.get("content"))));
            }
        }
        String text = Fields.without(Fields.content(content), "environment_details");
        Matcher result = TaskText.RESULT.matcher(text);
        // Only one call of a response is run.
        if (!open.isEmpty() && result.find()) {
            result(open.removeFirst(), text.substring(result.end()), false);
        }
        turn(Role.HUMAN, TaskPrompts.typed(Fields.blocks(content)));
    }

    private void result(String id, String output, boolean failed) {
        if (output.startsWith("The user denied")) {
            // The reason that they gave becomes a turn with the rest of their words.
            tracker.result(id, Outcome.REFUSED, "");
        } else {
            tracker.result(id, failed || FAILURE.matcher(output).lookingAt() ? Outcome.ERROR : Outcome.OK, output);
        }
    }

    private void response(Json content) {
        open.clear();
        String text = Fields.content(content);
        turn(Role.ASSISTANT, TaskText.spoken(text));
        TaskText.calls(text).stream().limit(1).forEach(call -> call(said.add("call", text), call.tool(), call.input()));
        for (Json block : content.items()) {
            if (block.text("type").equals("tool_use")) {
                call(block.text("id"), block.text("name"), block.get("input"));
            }
        }
    }

    private void call(String id, String tool, Json input) {
        String path = Fields.path(input.textOrNull("path", "absolutePath"), tracker.folder());
        switch (tool) {
            case "attempt_completion" -> turn(Role.ASSISTANT, input.text("result"));
            case "ask_followup_question" -> turn(Role.ASSISTANT, input.text("question"));
            case "plan_mode_respond", "act_mode_respond" -> turn(Role.ASSISTANT, input.text("response"));
            case "execute_command" ->
                started(
                        id,
                        List.of(ToolUse.plain(tool, null, input.textOrNull("command"))
                                .in(tracker.folder())));
            case "write_to_file" ->
                started(id, List.of(ToolUse.editing(tool, path, Written.of(input.text("content"), ""))));
            case "replace_in_file" ->
                started(id, List.of(ToolUse.editing(tool, path, TaskText.written(input.text("diff")))));
            default -> started(id, Tools.uses(tool, input, tracker.folder()));
        }
    }

    private void started(String id, List<ToolUse> uses) {
        open.add(id);
        tracker.call(id, uses);
    }

    private void turn(Role role, String text) {
        if (!text.isBlank()) {
            tracker.turn(said.add(role.label(), text), role, text);
        }
    }
}
