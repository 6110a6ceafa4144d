package rekal.agents.codex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.ApplyPatch;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What the calls of Codex's tools mean. */
final class CodexTools {
    /** The tool whose input is a script. */
    static final String SCRIPT = "exec";

    private static final Set<String> SHELL_FLAGS = Set.of("-c", "-lc", "-ic", "-Command");
    private static final Pattern SCRIPT_COMMAND =
            Pattern.compile("\\b(?:cmd|command)[\"']?\\s{0,9}:\\s{0,9}(?=[\"'`])");

    private CodexTools() {}

    /** The uses in one call: one for each file of a patch, and one for each command. */
    static List<ToolUse> uses(Json call, String sessionFolder) {
        String type = call.text("type");
        String tool = requireNonNullElse(call.textOrNull("name"), type.replace("_call", ""));
        Json arguments = argumentsOf(call);
        String folder = requireNonNullElse(
                Fields.path(arguments.textOrNull("workdir", "working_directory"), sessionFolder), sessionFolder);
        List<ToolUse> uses = new ArrayList<>();
        if (tool.equals(SCRIPT)) {
            script(call.text("input"), folder, uses);
        } else if (tool.equals(ApplyPatch.TOOL)) {
            uses.addAll(
                    ApplyPatch.edits(call.text("input") + arguments.text("input") + arguments.text("patch"), folder));
        } else {
            command(tool, command(arguments), folder, uses);
        }
        return uses.isEmpty()
                ? List.of(ToolUse.plain(tool, Fields.path(arguments.textOrNull("path", "file_path"), folder), null)
                        .in(Tools.placeIn(arguments)))
                : uses;
    }

    private static Json argumentsOf(Json call) {
        Json arguments = call.get("arguments");
        if (arguments.isText()) {
            return JsonText.parse(arguments.text());
        }
        return arguments.isObject() ? arguments : call.get("action");
    }

    /** The uses that a {@code FileChange} or a {@code CommandExecution} records. A move names two files, and its lines go to the new one. */
    static List<ToolUse> recorded(Json item, String sessionFolder) {
        if (item.get("command").isPresent()) {
            String folder = requireNonNullElse(item.textOrNull("cwd"), sessionFolder);
            return List.of(ToolUse.plain(SCRIPT, null, command(item))
                    .in(item.text("cwd").startsWith("file://") ? pathOfUrl(folder) : folder));
        }
        List<ToolUse> edits = new ArrayList<>();
        new TreeMap<>(item.get("changes").fields()).forEach((path, change) -> {
            Written written = change.text("type").equals("add")
                    ? Written.of(change.text("content"), "")
                    : Tools.written(change.text("unified_diff"));
            String moved = change.textOrNull("move_path");
            edits.add(ToolUse.editing(
                    ApplyPatch.TOOL, Fields.path(path, sessionFolder), moved == null ? written : Written.NOTHING));
            if (moved != null) {
                edits.add(ToolUse.editing(ApplyPatch.TOOL, Fields.path(moved, sessionFolder), written));
            }
        });
        return edits;
    }

    /** Takes a plus sign, and a percent sign that starts no escape, as they are. */
    private static String pathOfUrl(String url) {
        String path = url.substring("file://".length()).replace("+", "%2B");
        return URLDecoder.decode(path.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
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
                ? ApplyPatch.edits(command, folderAfterCd(command, folder))
                : List.of();
        uses.addAll(edits);
        // The body of a patch is a file's content, which is not kept; a command after it is.
        String rest = edits.isEmpty() ? command : afterPatch(command);
        if (!rest.isBlank()) {
            uses.add(ToolUse.plain(tool, null, rest).in(folder));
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
                command(SCRIPT, literal.toString(), folder, uses);
            } else {
                uses.addAll(ApplyPatch.edits(literal.toString(), folder));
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
                c = switch (escaped) {
                    case 'n' -> '\n';
                    case 't' -> '\t';
                    case 'r' -> '\r';
                    default -> escaped;
                };
            }
            text.append(c);
        }
        return at;
    }
}
