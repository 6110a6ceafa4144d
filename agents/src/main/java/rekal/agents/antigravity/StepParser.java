package rekal.agents.antigravity;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.PathTracker;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.ShellCalls;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.reader.RecordCounts;
import rekal.capture.reader.RecordParser;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** Turns a conversation's numbered steps into events. Calls have no ids: their results are the steps after the response. */
final class StepParser implements RecordParser {
    private static final Pattern MODEL = Pattern.compile("`Model Selection` from .{1,80}? to (.{1,80}?)\\.(?:\\s|$)");
    private static final Pattern OBJECTIVE = Pattern.compile("# USER Objective:\\n#* *(.+)");

    private final SessionTracker tracker;
    private final PathTracker path;

    /** By their step numbers, the ids of the prompts on the live path. Only the last number is saved. */
    private final NavigableMap<Long, String> prompts = new TreeMap<>();

    private final BiFunction<String, Instant, String> workspaceOfPrompt;

    /** The calls that await their result, by the number of the step that should hold it. */
    private final Map<String, String> open = new LinkedHashMap<>();

    private final BackgroundTasks tasks;
    private @Nullable String model;

    StepParser(
            String id,
            String folder,
            BiFunction<String, Instant, String> workspaceOfPrompt,
            Json state,
            PathTracker path) {
        this.path = path;
        this.workspaceOfPrompt = workspaceOfPrompt;
        tracker = new SessionTracker(Antigravity.SOURCE, id, folder, state, path);
        state.get("open").fields().forEach((step, call) -> open.put(step, call.text()));
        tasks = new BackgroundTasks(state.get("running"));
        model = state.textOrNull("model");
        if (state.get("lastPrompt").isPresent()) {
            prompts.put(state.number("lastPrompt"), "");
        }
    }

    @Override
    public Object state() {
        return tracker.state(
                "open",
                open,
                "running",
                tasks.state(),
                "model",
                model,
                "lastPrompt",
                prompts.isEmpty() ? null : prompts.lastKey());
    }

    static boolean isMessage(Json step) {
        return step.get("step_index").isPresent()
                && Set.of("USER_INPUT", "PLANNER_RESPONSE").contains(step.text("type"));
    }

    @Override
    public RecordCounts.Kind kindOf(Json step) {
        return RecordCounts.Kind.of(isMessage(step), step.text("source").equals("SYSTEM"));
    }

    @Override
    public void accept(Json step) {
        tracker.at(step.get("created_at"));
        // A conversation that is taken back to an earlier step uses the numbers again.
        String id = step.number("step_index") + "/" + step.text("created_at");
        switch (step.text("type")) {
            case "USER_INPUT" -> prompt(id, step);
            case "PLANNER_RESPONSE" -> response(id, step);
            case "CHECKPOINT" ->
                OBJECTIVE
                        .matcher(step.text("content"))
                        .results()
                        .limit(1)
                        .forEach(objective -> tracker.title(TitleKind.GENERATED, objective.group(1)));
            case "SYSTEM_MESSAGE" ->
                tasks.endedIn(step.text("content")).forEach(ending -> endedLate(ending.call(), ending.step()));
            default -> result(step);
        }
    }

    private void prompt(String id, Json step) {
        String content = step.text("content");
        String typed = content.contains("<USER_REQUEST>")
                ? Fields.within(content, "USER_REQUEST")
                : Fields.without(Fields.without(content, "ADDITIONAL_METADATA"), "USER_SETTINGS_CHANGE")
                        .strip();
        Instant time = Fields.time(step.get("created_at"));
        if (prompts.isEmpty() && time != null && tracker.folder().isEmpty()) {
            tracker.moveTo(workspaceOfPrompt.apply(typed, time));
        }
        follow(step.number("step_index"), id);
        tracker.launch(false);
        Matcher chosen = MODEL.matcher(Fields.between(content, "USER_SETTINGS_CHANGE"));
        model = chosen.find() ? chosen.group(1) : model;
        if (step.text("source").equals("USER_EXPLICIT")) {
            tracker.turn(id, Role.HUMAN, typed);
        }
    }

    /** A prompt takes the place of those with its number or a later one. */
    private void follow(long number, String id) {
        SortedMap<Long, String> replaced = prompts.tailMap(number);
        if (!replaced.isEmpty() && !replaced.containsValue(id)) {
            path.backTo(replaced.firstEntry().getValue());
            replaced.clear();
        }
        prompts.put(number, id);
        path.mark(id);
    }

    private void response(String id, Json step) {
        tracker.launch(false);
        tracker.turn(id, Role.ASSISTANT, step.text("content"));
        tracker.usage(id, model, 0, 0, 0, 0);
        open.clear();
        long next = step.number("step_index");
        for (Json call : step.get("tool_calls").items()) {
            next++;
            String callId = id + "/" + next;
            Json arguments = StepTools.arguments(call);
            open.put(Long.toString(next), callId);
            if (call.text("name").equals("ask_question")) {
                tracker.call(callId, call.text("name"), arguments);
            } else {
                tracker.call(callId, List.of(StepTools.use(call.text("name"), arguments, tracker.folder())));
            }
            if (arguments.text("TargetFile").matches(".*/brain/[^/]+/implementation_plan\\.md")) {
                tracker.turn("plan " + callId, Role.PLAN, arguments.text("CodeContent"));
            }
        }
    }

    private void result(Json step) {
        boolean ofTool = step.text("source").equals("MODEL");
        if (!ofTool && !step.text("type").equals("ERROR_MESSAGE")) {
            return;
        }
        String call = open.remove(Long.toString(step.number("step_index")));
        if (call == null) {
            call = tasks.take(step);
        }
        if (call == null && ofTool && !open.isEmpty()) {
            // Some other step came between.
            call = open.remove(open.keySet().iterator().next());
        }
        if (call != null && step.text("status").equals("RUNNING")) {
            tasks.started(call, step);
        } else if (call != null) {
            ended(call, step);
        }
    }

    /** An outcome finds its call wherever it is stored, but a commit is tied to the latest turn. */
    private void endedLate(String call, Json step) {
        if (!ShellCalls.commitsOf("git commit", Outcome.OK, StepTools.output(step))
                .isEmpty()) {
            tracker.markResultInOrder(call);
        }
        ended(call, step);
    }

    private void ended(String call, Json step) {
        String output = StepTools.output(step);
        Outcome outcome = StepTools.outcome(step, output);
        Json answers = outcome == Outcome.OK ? StepTools.answers(output) : Json.ABSENT;
        tracker.result(call, outcome, output, StepTools.written(step, output), answers);
    }
}
