package rekal.agents.events;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.session.Outcome;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What tool calls mean. Agents have copied one another's tools, so one vocabulary serves them all. */
public final class Tools {
    /** Names in lower case, without separators or a version. */
    private static final Set<String> EDITORS = Set.of(
            "write",
            "writefile",
            "create",
            "createfile",
            "edit",
            "editfile",
            "multiedit",
            "replace",
            "strreplace",
            "strreplaceeditor",
            "searchreplace",
            "insert",
            "delete",
            "deletefile",
            "fswrite",
            "fsappend",
            "notebookedit",
            "editnotebook",
            "editor",
            "replacestringinfile");

    /** The editors that are given a whole file. Some do more, and then say what in a {@code command}. */
    private static final Set<String> WRITERS =
            Set.of("write", "writefile", "create", "createfile", "fswrite", "strreplaceeditor");

    private static final Set<String> SHELLS = Set.of(
            "bash",
            "shell",
            "powershell",
            "localshell",
            "runshellcommand",
            "runterminalcmd",
            "runterminalcommand",
            "executebash",
            "executecmd");

    private static final String[] PATHS = {
        "file_path",
        "filePath",
        "path",
        "absolute_path",
        "relativeWorkspacePath",
        "targetFile",
        "target_file",
        "notebook_path",
        "dir_path",
        "targetDirectory",
        "target_directory"
    };
    private static final String[] NEW_TEXTS = {
        "content",
        "contents",
        "file_text",
        "new_string",
        "newString",
        "new_str",
        "newStr",
        "new_text",
        "newText",
        "text"
    };
    private static final String[] OLD_TEXTS = {"old_string", "oldString", "old_str", "oldStr", "old_text", "oldText"};

    private static final int MAX_PATH = 4096;
    private static final Pattern ABSOLUTE_PATH = Pattern.compile("(?:~|/[\\w.-]+)/[^\\n]*");

    private Tools() {}

    /** A value that some versions of an agent write as JSON in a string. */
    public static Json parsed(Json value) {
        return value.text().startsWith("{") ? JsonText.parse(value.text()) : value;
    }

    /** One use, or one for each file of a patch. */
    public static List<ToolUse> uses(String tool, Json arguments, String folder) {
        String kind = tool.toLowerCase(Locale.ROOT).replaceAll("_v\\d+$|[^a-z]", "");
        if (kind.endsWith("patch")) {
            List<ToolUse> edits =
                    ApplyPatch.edits(arguments.text() + text(arguments, "patchText", "patch", "input"), folder);
            if (!edits.isEmpty()) {
                return edits;
            }
        }
        if (SHELLS.contains(kind)) {
            String start = Fields.path(
                    arguments.textOrNull("workdir", "cwd", "dir_path", "directory", "working_directory"), folder);
            return List.of(
                    ToolUse.plain(tool, null, arguments.textOrNull("command")).in(requireNonNullElse(start, folder)));
        }
        Json target = arguments.get("operations").items().stream().findFirst().orElse(arguments);
        String path = Fields.path(target.textOrNull(PATHS), folder);
        if (!EDITORS.contains(kind) || arguments.text("command").equals("view")) {
            return List.of(ToolUse.plain(tool, path, null).in(placeIn(arguments)));
        }
        return List.of(ToolUse.editing(tool, path, writtenBy(kind, arguments)));
    }

    private static Written writtenBy(String kind, Json arguments) {
        if (kind.startsWith("delete")) {
            return Written.deletedFile("");
        }
        List<Json> edits =
                arguments.get("edits").isPresent() ? arguments.get("edits").items() : List.of(arguments);
        String text = joined(edits, NEW_TEXTS);
        boolean whole = WRITERS.contains(kind)
                && List.of("", "create").contains(arguments.text("command"))
                && hasAny(arguments, NEW_TEXTS)
                && !hasAny(arguments, OLD_TEXTS);
        return whole ? Written.wholeFile(text, "") : Written.of(text, joined(edits, OLD_TEXTS));
    }

    private static boolean hasAny(Json object, String... names) {
        return Stream.of(names).anyMatch(name -> object.get(name).isText());
    }

    /** How a call ended. Agents mark a refused call as failed too, so a refusal counts first. */
    public static Outcome outcome(boolean refused, boolean failed) {
        if (refused) {
            return Outcome.REFUSED;
        }
        return failed ? Outcome.ERROR : Outcome.OK;
    }

    /** The first absolute path among the arguments of a tool that rekal does not know; else empty. */
    public static String placeIn(Json arguments) {
        return arguments.fields().values().stream()
                .flatMap(value -> value.isText() ? Stream.of(value.text()) : value.texts().stream())
                .filter(text ->
                        text.length() < MAX_PATH && ABSOLUTE_PATH.matcher(text).matches())
                .filter(text -> text.startsWith("~") || new File(text.substring(0, text.indexOf('/', 1))).isDirectory())
                .findFirst()
                .orElse("");
    }

    /** What a unified diff adds. It has whole lines, where an edit's arguments may have parts. */
    public static Written written(String diff) {
        List<String> hunks =
                diff.lines().dropWhile(line -> !line.startsWith("@@")).toList();
        return Written.of(marked(hunks, "+"), marked(hunks, "-"));
    }

    /** What the lines of a patch write. Context goes into both sides: it cancels out, but lets redaction see where a key starts. */
    public static Written writtenWithContext(List<String> lines) {
        return Written.of(marked(lines, "+ "), marked(lines, "- "));
    }

    /** What a diff without hunks adds. {@code number} matches the line number between each line's sign and its text. */
    public static Written writtenInNumbered(String diff, String number) {
        return written("@@\n" + diff.replaceAll("(?m)^([+-])" + number, "$1"));
    }

    /** The lines that start with one of the characters in {@code marks}, without it. */
    private static String marked(List<String> lines, String marks) {
        return lines.stream()
                .filter(line -> !line.isEmpty() && marks.indexOf(line.charAt(0)) >= 0)
                .map(line -> line.substring(1))
                .collect(Collectors.joining("\n"));
    }

    private static String joined(List<Json> edits, String... names) {
        return edits.stream().map(edit -> text(edit, names)).collect(Collectors.joining("\n"));
    }

    private static String text(Json object, String... names) {
        return requireNonNullElse(object.textOrNull(names), "");
    }
}
