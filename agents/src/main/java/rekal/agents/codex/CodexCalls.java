package rekal.agents.codex;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.Dialogs;
import rekal.agents.events.EventEmitter;
import rekal.agents.events.ShellCalls;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.session.Event;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Turns a rollout's tool calls, their output and the items that record what they did into events. */
final class CodexCalls {
    /** Where the rollout stands. */
    record Moment(EventEmitter events, String folder) {}

    private final RolloutKeys keys;

    private final ShellCalls shell;
    private final Dialogs dialogs;
    private final ScriptSteps scripts;

    CodexCalls(RolloutKeys keys, Json state) {
        this.keys = keys;

        shell = new ShellCalls(state.get("shell"));
        dialogs = new Dialogs(state.get("dialogs"));
        scripts = new ScriptSteps(state.get("scripts"));
    }

    Map<String, @Nullable Object> state() {
        return Json.object("shell", shell.state(), "dialogs", dialogs.state(), "scripts", scripts.state());
    }

    void call(Json item, Moment at) {
        String id = requireNonNullElse(item.textOrNull("call_id", "id"), "");
        long call = keys.call(id);
        turn(
                "question",
                id,
                Role.ASSISTANT,
                dialogs.started(call, item.text("name"), Tools.parsed(item.get("arguments"))),
                at);
        turn("message", id, Role.ASSISTANT, saidWithoutWaiting(item), at);
        List<ToolUse> uses = CodexTools.uses(item, at.folder());
        boolean script = item.text("name").equals(CodexTools.SCRIPT) && !id.isEmpty();
        List<String> commands = new ArrayList<>();
        for (int index = 0; index < uses.size(); index++) {
            ToolUse use = uses.get(index);
            // Each step of a script has an outcome of its own.
            long reference = script ? call + index : call;
            at.events().call(keys.identified("call" + index, id), reference, use);
            Optional.ofNullable(use.command()).ifPresent(commands::add);
            if (script) {
                scripts.started(id, index, reference, use);
            }
        }
        // A command that outlasts its call prints the rest of its output into a later write_stdin.
        if (!commands.isEmpty() || item.text("name").equals("write_stdin")) {
            shell.started(call, String.join("\n", commands));
        }
    }

    /** What a call tells or asks the person while the work goes on. Any answer comes later, as a prompt. */
    private static String saidWithoutWaiting(Json item) {
        return switch (item.text("name")) {
            case "send_message_to_user_async" ->
                Tools.parsed(item.get("arguments")).text("message");
            case "request_user_input_async" -> {
                List<String> lines = new ArrayList<>();
                for (Json question :
                        Tools.parsed(item.get("arguments")).get("questions").items()) {
                    lines.add(question.text("title"));
                    question.get("options").texts().forEach(option -> lines.add("- " + option));
                }
                yield String.join("\n", lines);
            }
            default -> "";
        };
    }

    void output(String id, ToolOutput output, Moment at) {
        long call = keys.call(id);
        List<Event.Commit> commits = shell.ended(call, output.outcome(), output::text);
        if (id.isEmpty() || !scripts.isScript(id)) {
            result(keys.identified("output", id), call, output, commits, Written.NOTHING, at);
            turn("answer", id, Role.HUMAN, dialogs.ended(call, output.outcome(), output.text(), Json.ABSENT), at);
            return;
        }
        // Where commands have items, those tell of the commits.
        boolean commitsTold = scripts.recordsCommands();
        for (Map.Entry<ScriptSteps.Step, ToolOutput> ended :
                scripts.ended(id, output).entrySet()) {
            ScriptSteps.Step step = ended.getKey();
            boolean tells = !commitsTold && step.kind() != ScriptSteps.Kind.EDIT;
            result(resultKey(step), step.call(), ended.getValue(), tells ? commits : List.of(), Written.NOTHING, at);
            commitsTold |= tells;
        }
    }

    /** Takes a completed item, or an older rollout's event that stands for one. */
    void completed(String type, String id, Json item, Moment at) {
        scripts.noteItem(type);
        boolean edits = type.equals("FileChange");
        if (!edits && !type.equals("CommandExecution")) {
            return;
        }
        ToolOutput output = ToolOutput.ofItem(item);
        if (!scripts.made(id)) {
            // The call's own output tells of a command, unless the command outlasted it.
            if (edits || output.outcome() != Outcome.OK) {
                result(
                        keys.identified(edits ? "patch" : "command", id),
                        keys.call(id),
                        output,
                        List.of(),
                        Written.NOTHING,
                        at);
            }
        } else if (!scripts.repeats(id)) {
            List<ToolUse> uses = CodexTools.recorded(item, at.folder());
            for (int index = 0; index < uses.size(); index++) {
                settle(id, index, uses.get(index), output, at);
            }
        }
    }

    private void settle(String item, int index, ToolUse use, ToolOutput output, Moment at) {
        Optional<ScriptSteps.Step> step = scripts.settle(use);
        long call = step.map(ScriptSteps.Step::call).orElseGet(() -> keys.call("item " + item) + index);
        if (step.isEmpty()) {
            UUID key = keys.identified("item" + index, item);
            at.events().onlyInOrder(key);
            at.events().call(key, call, use);
        }
        result(
                step.map(this::resultKey).orElseGet(() -> keys.identified("item result" + index, item)),
                call,
                output,
                use.command() == null
                        ? List.of()
                        : ShellCalls.commitsOf(use.command(), output.outcome(), output.text()),
                output.outcome() == Outcome.OK ? use.written() : Written.NOTHING,
                at);
    }

    /** The first step has the key of the whole call's result, as ledgers that know no steps have it. */
    private UUID resultKey(ScriptSteps.Step step) {
        return keys.identified(step.index() == 0 ? "output" : "output" + step.index(), step.script());
    }

    private void result(
            UUID key, long call, ToolOutput output, List<Event.Commit> commits, Written written, Moment at) {
        at.events().result(key, call, output.outcome(), output.text(), commits, written);
    }

    private void turn(String kind, String id, Role role, String text, Moment at) {
        if (!text.isBlank()) {
            at.events().dialogTurn(keys.identified(kind, id), role, text);
        }
    }
}
