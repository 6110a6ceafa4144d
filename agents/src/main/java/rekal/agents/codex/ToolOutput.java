package rekal.agents.codex;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.session.Outcome;

/** A tool's output without the header or the JSON that Codex wraps it in. */
record ToolOutput(Outcome outcome, String text, boolean running) {
    private static final String BODY = "\nOutput:\n";
    private static final int MAX_HEADER = 20_000;
    private static final Pattern EXIT_CODE =
            Pattern.compile("^(?:Exit code:|Process exited with code) (-?\\d+)$", Pattern.MULTILINE);
    private static final List<String> REFUSALS =
            List.of("exec command rejected", "patch rejected", "aborted", "rejected by user");
    private static final List<String> FAILURES = List.of(
            "apply_patch verification failed",
            "failed to parse",
            "failed in sandbox",
            "exec_command failed",
            "execution error",
            "unsupported call",
            "Script failed",
            "Script error");

    ToolOutput(Outcome outcome, String text) {
        this(outcome, text, false);
    }

    /** How a {@code FileChange} or a {@code CommandExecution} ended, or the event of an older rollout that stands for one. */
    static ToolOutput ofItem(Json item) {
        String text = requireNonNullElse(item.textOrNull("aggregated_output", "stderr"), "");
        boolean failed = item.text("status").equals("failed")
                || item.number("exit_code") != 0
                || Boolean.FALSE.equals(item.get("success").value());
        return new ToolOutput(Tools.outcome(item.text("status").equals("declined"), failed), text);
    }

    static ToolOutput of(Json output) {
        String text =
                output.get("content").isPresent() ? Fields.content(output.get("content")) : Fields.content(output);
        Json wrapped = text.startsWith("{\"output\"") ? JsonText.parse(text) : output;
        if (wrapped.get("output").isText()) {
            return new ToolOutput(
                    wrapped.get("metadata").number("exit_code") == 0 ? Outcome.OK : Outcome.ERROR,
                    wrapped.text("output"));
        }
        if (REFUSALS.stream().anyMatch(text::startsWith)) {
            return new ToolOutput(Outcome.REFUSED, text);
        }
        boolean failed = FAILURES.stream().anyMatch(text::startsWith)
                || Boolean.FALSE.equals(output.get("success").value());
        int body = text.indexOf(BODY, 0, Math.min(text.length(), MAX_HEADER));
        if (body >= 0) {
            Matcher exit = EXIT_CODE.matcher(text).region(0, body);
            failed |= exit.find() && !exit.group(1).equals("0");
        }
        return new ToolOutput(
                failed ? Outcome.ERROR : Outcome.OK,
                body < 0 ? text : text.substring(body + BODY.length()),
                text.startsWith("Script running"));
    }
}
