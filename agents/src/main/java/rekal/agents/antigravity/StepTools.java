package rekal.agents.antigravity;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.agents.events.Dialogs;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.session.Outcome;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What the calls of Antigravity's tools mean, and how they ended. */
final class StepTools {
    private static final Pattern ENCODED = Pattern.compile("[\"\\[{]|(?:true|false|null|-?[\\d.]+)\\z");
    private static final Pattern EXIT = Pattern.compile(
            "\\AThe command (?:failed with exit code|exited with code):? (-?\\d+)\\.?\\s*(?:(?:Output|Stdout):\\s*)?(?:Stderr:\\s*)?");
    private static final Pattern FAILURE =
            Pattern.compile("Exit code -?[1-9]|Encountered error in (?:step|tool) execution");
    private static final Pattern REFUSAL = Pattern.compile(
            "Encountered error in (?:step|tool) execution: .{0,80}?(?:Permission prompt|[Uu]ser denied|denied by)");

    private static final Pattern ANSWER = Pattern.compile("(?m)^A\\d+:");

    private StepTools() {}

    /** The shorter transcript writes each argument as JSON in a string. */
    static Json arguments(Json call) {
        Map<String, Json> arguments = call.get("args").fields();
        if (arguments.values().stream()
                .allMatch(value -> ENCODED.matcher(value.text()).lookingAt())) {
            arguments.replaceAll((_, value) -> decoded(value.text()));
        }
        return new Json(arguments);
    }

    /** Parses an argument. If it was cut short, only its complete lines are returned. */
    private static Json decoded(String encoded) {
        Json whole = JsonText.parse(encoded);
        return whole.isPresent()
                ? whole
                : JsonText.parse(encoded.substring(0, Math.max(0, encoded.lastIndexOf("\\n"))) + '"');
    }

    static ToolUse use(String tool, Json arguments, String folder) {
        String path = Fields.path(
                arguments.textOrNull("TargetFile", "AbsolutePath", "DirectoryPath", "SearchPath", "SearchDirectory"),
                folder);
        return switch (tool) {
            case "run_command" ->
                ToolUse.plain(tool, null, arguments.textOrNull("CommandLine"))
                        .in(requireNonNullElse(Fields.path(arguments.textOrNull("Cwd"), folder), folder));
            case "write_to_file" -> ToolUse.editing(tool, path, Written.of(arguments.text("CodeContent"), ""));
            case "replace_file_content", "multi_replace_file_content" ->
                ToolUse.editing(
                        tool,
                        path,
                        Written.of(ofChunks(arguments, "ReplacementContent"), ofChunks(arguments, "TargetContent")));
            default -> ToolUse.plain(tool, path, null).in(Tools.placeIn(arguments));
        };
    }

    private static String ofChunks(Json arguments, String field) {
        return arguments.text(field)
                + arguments.get("ReplacementChunks").items().stream()
                        .map(chunk -> chunk.text(field))
                        .collect(Collectors.joining("\n"));
    }

    /** A step's text without the times and headings on top, so that its first lines say what went wrong. */
    static String output(Json step) {
        String text = step.text("content")
                .replaceFirst("\\A(?:Created At: .*\\n?)?(?:Completed At: .*)?", "")
                .strip();
        return EXIT.matcher(text).replaceFirst("Exit code $1\n");
    }

    /** The status of a failed command is "DONE", so its output must be checked too. */
    static Outcome outcome(Json step, String output) {
        boolean refused = step.text("status").startsWith("CANCEL")
                || REFUSAL.matcher(output).lookingAt();
        boolean failed = step.text("status").equals("ERROR")
                || step.text("type").equals("ERROR_MESSAGE")
                || step.number("exit_code") != 0
                || FAILURE.matcher(output).lookingAt();
        return Tools.outcome(refused, failed);
    }

    /** The output of a question numbers the person's answers. */
    static Json answers(String output) {
        if (!ANSWER.matcher(output).lookingAt()) {
            return Json.ABSENT;
        }
        return Dialogs.answers(ANSWER.splitAsStream(output)
                .filter(answer -> !answer.strip().equals("User Skipped"))
                .toList());
    }

    /** The lines that an edit's result shows, unless some of them were cut. */
    static Written written(Json step, String output) {
        int start = output.indexOf("[diff_block_start]");
        int end = output.lastIndexOf("[diff_block_end]");
        return step.text("type").equals("CODE_ACTION")
                        && start >= 0
                        && end > start
                        && !step.get("truncated_fields").isPresent()
                ? Tools.written(output.substring(start, end))
                : Written.NOTHING;
    }
}
