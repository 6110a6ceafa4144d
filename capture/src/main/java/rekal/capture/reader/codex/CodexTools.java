package rekal.capture.reader.codex;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.reader.Patches;
import rekal.capture.session.ToolUse;

/** What the calls of Codex's tools mean. */
final class CodexTools {
    private static final Set<String> SHELL_FLAGS = Set.of("-c", "-lc", "-ic", "-Command");
    private static final Pattern SCRIPT_COMMAND =
            Pattern.compile("\\b(?:cmd|command)[\"']?\\s{0,9}:\\s{0,9}(?=[\"'`])");

    private CodexTools() {}

    /** The uses in one call: one for each file of a patch, and one for each command. */
    static List<ToolUse> uses(Json call, String sessionFolder) {
        String type = call.text("type");
        String tool = requireNonNullElse(call.textOrNull("name"), type.replace("_call", ""));
        Json arguments = call.get("arguments").isText()
                ? JsonText.parse(call.text("arguments"))
                : call.get("arguments").isObject() ? call.get("arguments") : call.get("action");
        String folder = requireNonNullElse(
                Fields.path(arguments.textOrNull("workdir", "working_directory"), sessionFolder), sessionFolder);
        List<ToolUse> uses = new ArrayList<>();
        if (tool.equals("exec")) {
            script(call.text("input"), folder, uses);
        } else if (tool.equals(Patches.TOOL)) {
            uses.addAll(Patches.edits(call.text("input") + arguments.text("input") + arguments.text("patch"), folder));
        } else {
            command(tool, command(arguments), folder, uses);
        }
        return uses.isEmpty()
                ? List.of(ToolUse.plain(tool, Fields.path(arguments.textOrNull("path", "file_path"), folder), null))
                : uses;
    }

    private static String command(Json arguments) {
        List<String> words = arguments.get("command").texts();
        if (words.isEmpty()) {
            return requireNonNullElse(arguments.textOrNull("cmd", "command"), "");
        }
        if (words.size() == 3 && SHELL_FLAGS.contains(words.get(1))) {
            return words.get(2);
        }
        return String.join(
                " ",
                words.stream()
                        .map(word -> word.contains(" ") ? '"' + word + '"' : word)
                        .toList());
    }

    private static void command(String tool, String command, String folder, List<ToolUse> uses) {
        List<ToolUse> edits = command.contains("apply_patch") || command.contains("applypatch")
                ? Patches.edits(command, folderAfterCd(command, folder))
                : List.of();
        uses.addAll(edits);
        // The body of a patch is a file's content, which is not kept; a command after it is.
        String rest = edits.isEmpty() ? command : afterPatch(command);
        if (!rest.isBlank()) {
            uses.add(ToolUse.plain(tool, null, rest));
        }
    }

    private static String folderAfterCd(String command, String folder) {
        int end = command.indexOf(" && ");
        return command.startsWith("cd ") && end > 3
                ? requireNonNullElse(Fields.path(command.substring(3, end).replaceAll("[\"']", ""), folder), folder)
                : folder;
    }

    private static String afterPatch(String command) {
        int end = command.lastIndexOf("*** End Patch");
        return end < 0
                ? ""
                : String.join("\n", command.substring(end).lines().skip(2).toList());
    }

    /** The {@code exec} tool wraps its calls in JavaScript. Their string literals are enough to tell what they do. */
    private static void script(String script, String folder, List<ToolUse> uses) {
        Matcher command = SCRIPT_COMMAND.matcher(script).useTransparentBounds(true);
        int code = 0;
        for (int at = 0; at < script.length(); at++) {
            if ("\"'`".indexOf(script.charAt(at)) < 0) {
                continue;
            }
            StringBuilder literal = new StringBuilder();
            int end = literal(script, at, literal);
            if (command.region(Math.max(code, at - 32), at).find() && command.end() == at) {
                command("exec", literal.toString(), folder, uses);
            } else {
                uses.addAll(Patches.edits(literal.toString(), folder));
            }
            code = at + 1;
            at = end;
        }
    }

    private static int literal(String script, int open, StringBuilder text) {
        int at = open + 1;
        for (; at < script.length() && script.charAt(at) != script.charAt(open); at++) {
            char c = script.charAt(at);
            if (c == '\\' && at + 1 < script.length()) {
                char escaped = script.charAt(++at);
                c = escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped == 'r' ? '\r' : escaped;
            }
            text.append(c);
        }
        return at;
    }
}
