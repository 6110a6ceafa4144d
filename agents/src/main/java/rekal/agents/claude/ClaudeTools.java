package rekal.agents.claude;

import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What the inputs and results of Claude Code's tools mean. */
final class ClaudeTools {
    private ClaudeTools() {}

    static ToolUse use(String tool, Json input, String folder) {
        String path = Fields.path(input.textOrNull("file_path", "notebook_path", "path"), folder);
        return switch (tool) {
            case "Edit" -> ToolUse.editing(tool, path, Written.of(input.text("new_string"), input.text("old_string")));
            case "MultiEdit" ->
                ToolUse.editing(tool, path, Written.of(joined(input, "new_string"), joined(input, "old_string")));
            case "Write" -> ToolUse.editing(tool, path, Written.wholeFile(input.text("content"), ""));
            case "NotebookEdit" -> ToolUse.editing(tool, path, Written.of(input.text("new_source"), ""));
            default ->
                ToolUse.plain(tool, path, input.textOrNull("command"))
                        .in(input.get("command").isText() ? folder : Tools.placeIn(input));
        };
    }

    private static String joined(Json input, String field) {
        return String.join(
                "\n",
                input.get("edits").items().stream()
                        .map(edit -> edit.text(field))
                        .toList());
    }

    /** The added lines of an edit's patch. Unlike the call's strings they are whole lines. */
    static Written patched(Json result) {
        return Tools.writtenWithContext(result.get("structuredPatch").items().stream()
                .flatMap(hunk -> hunk.get("lines").texts().stream())
                .toList());
    }

    static String answers(Json result) {
        return String.join(
                "\n",
                result.get("answers").fields().values().stream()
                        .map(Fields::content)
                        .toList());
    }
}
