package rekal.agents.cline;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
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

    /** What Cline tells the model in place of a result. */
    private static final Pattern NOT_RUN = Pattern.compile(
            "Skipping tool due to user rejecting|Tool was interrupted and not executed|Tool \\[\\w+] was not executed");

    /** By the tools with which the model speaks to the person, the parameter that has its words. */
    private static final Map<String, String> SPEAKING = Map.of(
            "attempt_completion", "result",
            "ask_followup_question", "question",
            "plan_mode_respond", "response",
            "act_mode_respond", "response");

    /** {@code untold} is what the call does, if it is told only once a result shows that it was run. */
    private record OpenCall(String id, String tool, List<ToolUse> untold) {}

    private final SessionTracker tracker;
    private final TaskUsage usage;
    private final TextCounts said = new TextCounts(Json.ABSENT);

    /** The calls of the last response that await their result. */
    private final List<OpenCall> open = new ArrayList<>();

    /** {@code listed} is the task's entry in the list of tasks, and {@code time} serves for messages that have none. */
    TaskParser(String id, Json listed, String folder, Instant time, Json state, EventSink sink) {
        tracker = new SessionTracker(Cline.SOURCE, id, folder, Json.ABSENT, sink);
        usage = new TaskUsage(tracker, listed, state.get("counted"));
        tracker.moveTo(listed.text("cwdOnTaskInitialization"));
        tracker.at(time);
    }

    @Override
    public Object state() {
        return EstimatedTimes.noted(Json.object("counted", usage.state()));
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
                case "assistant" -> {
                    response(message.get("content"));
                    usage.response(message);
                }
                default -> {}
            }
        }
        usage.total();
    }

    private void request(Json content) {
        for (Json block : content.items()) {
            if (block.text("type").equals("tool_result")) {
                String output = Fields.content(block.get("content"));
                open.removeIf(call -> call.id().equals(block.text("tool_use_id")));
                result(
                        block.text("tool_use_id"),
                        TaskText.RESULT.matcher(output).replaceFirst(""),
                        block.get("is_error").isTrue());
                turn(Role.HUMAN, TaskPrompts.typed(Fields.blocks(block.get("content"))));
            }
        }
        resultsIn(Fields.without(Fields.content(content), "environment_details"));
        if (Fields.blocks(content).stream()
                .anyMatch(block -> NOT_RUN.matcher(block).lookingAt())) {
            open.stream()
                    .filter(call -> call.untold().isEmpty())
                    .forEach(call -> tracker.result(call.id(), Outcome.REFUSED, ""));
        }
        turn(Role.HUMAN, TaskPrompts.typed(Fields.blocks(content)));
    }

    /** Results come in the order of their calls. Output can look like a heading, so one counts only if it names an open call's tool. */
    private void resultsIn(String text) {
        OpenCall current = null;
        int outputStart = 0;
        for (MatchResult heading : TaskText.RESULT.matcher(text).results().toList()) {
            Optional<OpenCall> next = open.stream()
                    .filter(call -> call.tool().equals(heading.group(1)))
                    .findFirst();
            if (current == null && next.isEmpty()) {
                // Some tools head their result with another name.
                next = open.stream()
                        .limit(1)
                        .filter(call -> call.untold().isEmpty())
                        .findFirst();
            }
            if (next.isPresent()) {
                if (current != null) {
                    ended(current, text.substring(outputStart, heading.start()));
                }
                current = next.get();
                open.remove(current);
                outputStart = heading.end();
            }
        }
        if (current != null) {
            ended(current, text.substring(outputStart));
        }
    }

    private void ended(OpenCall call, String output) {
        if (!call.untold().isEmpty()) {
            tracker.callInOrder(call.id(), call.untold());
            tracker.markResultInOrder(call.id());
        }
        result(call.id(), output, false);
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
        List<TaskText.Call> calls = TaskText.calls(text);
        if (!calls.isEmpty()) {
            String id = said.add("call", text);
            call(id, calls.getFirst().tool(), calls.getFirst().input());
            for (int at = 1; at < calls.size(); at++) {
                laterCall(id + "/" + at, calls.get(at));
            }
        }
        for (Json block : content.items()) {
            if (block.text("type").equals("tool_use")) {
                call(block.text("id"), block.text("name"), block.get("input"));
            }
        }
    }

    private void call(String id, String tool, Json input) {
        String words = SPEAKING.get(tool);
        if (words != null) {
            turn(Role.ASSISTANT, input.text(words));
        } else {
            open.add(new OpenCall(id, tool, List.of()));
            tracker.call(id, uses(tool, input));
        }
    }

    /** Cline runs the calls after a text's first only if parallel calls are switched on. */
    private void laterCall(String id, TaskText.Call call) {
        String words = SPEAKING.get(call.tool());
        if (words != null) {
            tracker.turnInOrder(id, Role.ASSISTANT, call.input().text(words));
        } else {
            open.add(new OpenCall(id, call.tool(), uses(call.tool(), call.input())));
        }
    }

    private List<ToolUse> uses(String tool, Json input) {
        String path = Fields.path(input.textOrNull("path", "absolutePath"), tracker.folder());
        return switch (tool) {
            case "execute_command" ->
                List.of(ToolUse.plain(tool, null, input.textOrNull("command")).in(tracker.folder()));
            case "write_to_file" -> List.of(ToolUse.editing(tool, path, Written.of(input.text("content"), "")));
            case "replace_in_file" -> List.of(ToolUse.editing(tool, path, TaskText.written(input.text("diff"))));
            default -> Tools.uses(tool, input, tracker.folder());
        };
    }

    private void turn(Role role, String text) {
        if (!text.isBlank()) {
            tracker.turn(said.add(role.label(), text), role, text);
        }
    }
}
