package rekal.agents.events;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.reader.Fields;
import rekal.capture.session.ShellWords;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Finds the files that a shell command writes with a text that it holds itself: a here-document, or what {@code echo} or {@code printf} is given. */
final class ShellWrites {
    private static final int MOST_FILES = 50;
    private static final int LONGEST_OPENING = 1000;
    private static final String FILE =
            "(\"[^\"$`\\n]+\"|'[^'\\n]+'|[^\\s\"'$`;&|<>()*-][^\\s\"'$`;&|<>()*]*+)(?![^\\s;&|<>)])";
    private static final Pattern HERE = Pattern.compile("(?<!<)<<-?\\s*\\\\?['\"]?(\\w+)['\"]?");
    private static final Pattern COPIES = Pattern.compile(
            "(?:^|[;&(]\\s*)(?:cat(?:\\s+-)?\\s*(?:>>?|\\|\\s*tee(?:\\s+-a)?\\s)|tee(?:\\s+-a)?\\s)\\s*" + FILE);
    private static final Pattern PRINTS = Pattern.compile(
            "(?m)(?:^|[;&(])[ \\t]{0,40}(echo(?: -[ne]{1,2})?|printf(?: ['\"]%s(?:\\\\n)?['\"])?) +(?:'([^']*+)'|\"([^\"]*+)\") *>>? *"
                    + FILE);

    private ShellWrites() {}

    /** An edit for each such file. */
    static List<ToolUse> of(ToolUse use) {
        String command = use.command();
        if (command == null || use.edit() || !(command.contains(">") || command.contains("<<"))) {
            return List.of();
        }
        String folder = ShellWords.folderOf(command, use.folder());
        List<ToolUse> edits = new ArrayList<>();
        StringBuilder outside = new StringBuilder();
        for (Iterator<String> lines = command.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            Matcher here = HERE.matcher(line);
            outside.append(line).append('\n');
            if (line.length() <= LONGEST_OPENING && here.find()) {
                String end = here.group(1);
                Matcher file = COPIES.matcher(here.replaceFirst("").strip());
                String text = upTo(end, lines);
                if (file.find()) {
                    edits.add(edit(file.group(1), text, folder));
                }
            }
        }
        PRINTS.matcher(outside).results().forEach(printed -> {
            String text = requireNonNullElse(printed.group(2), printed.group(3));
            edits.add(edit(
                    printed.group(4),
                    printed.group(1).matches("printf|echo -n?en?")
                            ? text.replace("\\n", "\n").replace("\\t", "\t")
                            : text,
                    folder));
        });
        return edits.stream()
                .filter(edit -> edit.path() != null && !edit.path().startsWith("/dev/"))
                .limit(MOST_FILES)
                .toList();
    }

    private static String upTo(String end, Iterator<String> lines) {
        StringBuilder text = new StringBuilder();
        while (lines.hasNext()) {
            String line = lines.next();
            if (line.strip().equals(end)) {
                break;
            }
            text.append(line).append('\n');
        }
        return text.toString();
    }

    private static ToolUse edit(String file, String text, String folder) {
        String path = file.replaceAll("^['\"]|['\"]$", "");
        return ToolUse.editing(
                ToolUse.SHELL_WRITE, path.startsWith("~") ? path : Fields.path(path, folder), Written.of(text, ""));
    }
}
