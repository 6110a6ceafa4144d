package rekal.agents.vscode;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What the tools that only Copilot Chat has mean. */
final class ChatTools {
    private ChatTools() {}

    /** Empty for a tool that other agents have too. */
    static Optional<List<ToolUse>> uses(String tool, Json arguments, String folder) {
        return switch (tool) {
            case "run_in_terminal" ->
                Optional.of(List.of(ToolUse.plain(tool, null, arguments.textOrNull("command"))
                        .in(folder)));
            case "insert_edit_into_file" -> {
                String code = arguments
                        .text("code")
                        .lines()
                        .filter(line -> !line.contains("...existing code..."))
                        .collect(Collectors.joining("\n"));
                yield Optional.of(List.of(edit(tool, arguments, folder, Written.of(code, ""))));
            }
            case "multi_replace_string_in_file" ->
                Optional.of(arguments.get("replacements").items().stream()
                        .map(each ->
                                edit(tool, each, folder, Written.of(each.text("newString"), each.text("oldString"))))
                        .toList());
            default -> Optional.empty();
        };
    }

    private static ToolUse edit(String tool, Json arguments, String folder, Written written) {
        return ToolUse.editing(tool, Fields.path(arguments.textOrNull("filePath"), folder), written);
    }
}
