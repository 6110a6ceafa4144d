package rekal.agents.claude;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.agents.events.Dialogs;
import rekal.agents.events.ShellCalls;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Outcome;
import rekal.capture.session.Role;
import rekal.capture.session.ToolUse;

/** Turns the model's responses into turns, tool calls and token counts, and pairs each call with its result. */
record ClaudeResponses(Plans plans, ShellCalls shell) {
    void assistant(ClaudeRecord record) {
        Json message = record.json().get("message");
        if (message.text("model").equals("<synthetic>")
                || record.json().get("isApiErrorMessage").isTrue()) {
            return;
        }
        if (record.content().isText()) {
            record.turn("0", Role.ASSISTANT, record.content().text());
        }
        List<Json> blocks = record.content().items();
        for (int block = 0; block < blocks.size(); block++) {
            Json content = blocks.get(block);
            switch (content.text("type")) {
                case "text" -> record.turn(Integer.toString(block), Role.ASSISTANT, content.text("text"));
                case "tool_use", "server_tool_use" -> toolCall(record, block, content);
                default -> {}
            }
        }
        Json usage = message.get("usage");
        if (usage.isPresent() || message.get("model").isText()) {
            String response = requireNonNullElse(message.textOrNull("id"), record.id());
            usage(record, response, "usage", message.textOrNull("model"), usage);
            advisors(record, response, usage.get("iterations").items());
        }
    }

    /** The usage of a response sums its own model's iterations, and leaves out those in which another model advised it. */
    private void advisors(ClaudeRecord record, String response, List<Json> iterations) {
        for (int at = 0; at < iterations.size(); at++) {
            Json usage = iterations.get(at);
            if (usage.text("type").equals("advisor_message")) {
                usage(record, response, "advisor" + at, usage.textOrNull("model"), usage);
            }
        }
    }

    private static void usage(ClaudeRecord record, String response, String part, @Nullable String model, Json counts) {
        record.events()
                .usage(
                        ClaudeRecord.key(response, part, record.session().family()),
                        model,
                        counts.number("input_tokens"),
                        counts.number("output_tokens"),
                        counts.number("cache_read_input_tokens"),
                        counts.number("cache_creation_input_tokens"));
    }

    private void toolCall(ClaudeRecord record, int block, Json content) {
        String tool = content.text("name");
        Json input = content.get("input");
        switch (tool) {
            case "ExitPlanMode", "exit_plan_mode" -> plans.offer(record, block + ":plan", input.text("plan"));
            case "AskUserQuestion" -> record.turn(block + ":question", Role.ASSISTANT, Dialogs.questions(input));
            case "Write" ->
                plans.offer(
                        record, block + ":plan", plans.isDraft(input.text("file_path")) ? input.text("content") : "");
            default -> {}
        }
        long call = Hashes.text(content.text("id"));
        ToolUse use = ClaudeTools.use(tool, input, record.json().text("cwd"));
        if (use.command() != null) {
            shell.started(call, use.command());
        }
        UUID key = record.key(Integer.toString(block), content.text("id") + tool + use.path() + use.command());
        record.events().call(key, call, use);
    }

    /** Takes the tool results in a user record. Returns false if it has none. */
    boolean toolResults(ClaudeRecord record) {
        List<Json> blocks = record.content().items();
        boolean found = false;
        for (int block = 0; block < blocks.size(); block++) {
            if (blocks.get(block).text("type").equals("tool_result")) {
                toolResult(record, block, blocks.get(block));
                found = true;
            }
        }
        return found;
    }

    private void toolResult(ClaudeRecord record, int block, Json content) {
        Json details = record.json().get("toolUseResult");
        boolean failed = content.get("is_error").isTrue();
        String error = failed ? Fields.content(content.get("content")).strip() : "";
        Outcome outcome = Tools.outcome(TypedText.isRefusal(error), failed);
        long call = Hashes.text(content.text("tool_use_id"));
        UUID key = record.key(
                Integer.toString(block),
                content.text("tool_use_id") + record.json().text("timestamp"));
        List<Event.Commit> commits = shell.ended(call, outcome, () -> Fields.content(content.get("content")));
        record.events().result(key, call, outcome, error, commits, ClaudeTools.patched(details));
        if (outcome == Outcome.REFUSED) {
            record.turn(block + ":guidance", Role.HUMAN, TypedText.guidance(error));
        } else if (details.get("answers").isObject()) {
            record.turn(block + ":answers", Role.HUMAN, ClaudeTools.answers(details));
        } else {
            plans.offer(record, block + ":plan", details.text("plan"));
        }
    }
}
