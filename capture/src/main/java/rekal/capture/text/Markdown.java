package rekal.capture.text;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts users' text into a Markdown document, so that no renderer makes HTML, an image or a link of it, and no forge notifies a
 * person or closes an issue because of it. Mentions, references and addresses are set as code.
 *
 * <p>Code, lists, headings and bold text keep their look. Renderers differ in what they take for code, so nothing is left to them:
 * each fence and each code span is written anew, and every other backtick is escaped.
 */
public final class Markdown {
    private static final Pattern FENCE = Pattern.compile("( *)(?:(`{3,})([^`]*)|(~{3,})(.*))");
    private static final Pattern ITEM = Pattern.compile("\\s*(?:[-*+]|\\d{1,9}[.)])\\s");
    private static final Pattern BACKTICKS = Pattern.compile("`+");
    /** What a forge acts on, unless it is code. */
    private static final Pattern REFERENCE = Pattern.compile(String.join(
            "|",
            // Any address may be an issue's, on a forge or in a tracker that is connected to it.
            "(?i:[a-z]{0,20}+://|www\\.)(?:[^\\s`|<>\\[\\]]{0,2000}[^\\s`|<>\\[\\].,;:!?'\")*])?",
            // A person or a team.
            "(?<![A-Za-z0-9])@\\w(?:[\\w./-]{0,255}\\w)?",
            // An issue, a merge request or an epic, here or in another repository.
            "(?:(?:(?<![\\w./-])[\\w./-]{1,255}+)?[#!]|(?<![A-Za-z0-9])(?:&|(?i:GH-|GL-)))\\d++(?![A-Za-z])",
            // A tracker's key, where a word before it would close it.
            "(?<=(?i:clos|fix|resolv|complet|implement)[a-zA-Z]{0,3}:? )[A-Z][A-Z0-9_]{1,20}+-\\d++",
            // One of GitLab's quick actions.
            "^/[a-z_]++(?!\\S)"));

    private static final Pattern BLOCK_MARK = Pattern.compile("^(\\d{1,9}(?=[.)] )|(?=[-+>#\\[=]))(.)");
    private static final int LONGEST_SPAN = 2000;

    private Markdown() {}

    /** Any text as a quotation, in which a fence or a heading cannot run on into what follows. Each line is ended. */
    public static String quotation(String text) {
        List<String> lines = Terminal.safe(text.replace("\r\n", "\n").replace('\r', '\n'))
                .lines()
                .toList();
        List<String> written = new ArrayList<>();
        for (int at = 0; at < lines.size(); ) {
            at = writeBlock(lines, at, written);
        }
        return written.stream()
                .map(line -> line.isEmpty() ? ">\n" : "> " + line + "\n")
                .collect(Collectors.joining());
    }

    /** Writes a block of code or one line of prose, and returns where the next starts. */
    private static int writeBlock(List<String> lines, int start, List<String> written) {
        String line = lines.get(start);
        Matcher fence = FENCE.matcher(line);
        int end = start + 1;
        if (fence.matches()) {
            String marks = requireNonNullElse(fence.group(2), "") + requireNonNullElse(fence.group(4), "");
            while (end < lines.size() && !closes(lines.get(end).strip(), marks)) {
                end++;
            }
            String language = requireNonNullElse(fence.group(3), "").strip();
            writeCode(
                    lines.subList(start + 1, end),
                    fence.group(1),
                    language.matches("[\\w+#-]{1,30}") ? language : "",
                    written);
            if (!language.matches("[\\w+#-]{0,30}")) {
                written.add(inline(language));
            }
            return end + 1;
        }
        if (isIndented(line)
                && !ITEM.matcher(line).lookingAt()
                && (start == 0 || lines.get(start - 1).isBlank())) {
            while (end < lines.size() && isIndented(lines.get(end))) {
                end++;
            }
            writeCode(lines.subList(start, end), "    ", "", written);
            return end;
        }
        Matcher item = ITEM.matcher(line);
        int text = item.lookingAt() ? item.end() : 0;
        written.add(line.substring(0, text) + escaped(line.substring(text), false));
        return end;
    }

    private static boolean isIndented(String line) {
        return !line.isBlank() && (line.startsWith("    ") || line.startsWith("\t"));
    }

    private static boolean closes(String line, String marks) {
        return line.startsWith(marks) && line.chars().allMatch(c -> c == marks.charAt(0));
    }

    private static void writeCode(List<String> code, String indent, String language, List<String> written) {
        int longest = code.stream()
                .flatMap(line -> BACKTICKS.matcher(line).results())
                .mapToInt(run -> run.end() - run.start())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longest + 1));
        written.add(fence + language);
        code.forEach(line -> written.add(line.startsWith(indent) ? line.substring(indent.length()) : line));
        written.add(fence);
    }

    /** Any text as part of a heading, a sentence or a table's cell. */
    public static String inline(String text) {
        return escaped(Terminal.safe(text).replace('\n', ' '), true);
    }

    /** As {@link #inline}, where it may open a block too. */
    public static String paragraph(String text) {
        return BLOCK_MARK.matcher(inline(text.strip())).replaceFirst("$1\\\\$2");
    }

    private static String escaped(String line, boolean inCell) {
        StringBuilder safe = new StringBuilder(line.length());
        Matcher reference = REFERENCE.matcher(line);
        boolean found = reference.find();
        for (int at = 0; at < line.length(); ) {
            found = found && (reference.start() >= at || reference.find(at));
            if (found && reference.start() == at) {
                // A backtick or a backslash that touched the new span would undo it.
                safe.append(at > 0 && "`\\".indexOf(safe.charAt(safe.length() - 1)) >= 0 ? " `" : "`")
                        .append(reference.group())
                        .append(line.startsWith("`", reference.end()) ? "` " : "`");
                at = reference.end();
                continue;
            }
            char c = line.charAt(at);
            int run = "`*_~".indexOf(c) < 0 ? 1 : runAt(line, at);
            int span = c == '`' ? endOfSpan(line, at, run, inCell) : -1;
            int end = span < 0 ? at + run : span;
            if (span < 0) {
                safe.append(escape(line, at, end, inCell).repeat(run));
            } else {
                safe.append(line, at, end);
            }
            at = end;
        }
        return safe.toString();
    }

    /** What stands for each character of a run of equal ones. */
    private static String escape(String line, int start, int end, boolean inCell) {
        char c = line.charAt(start);
        char before = start == 0 ? ' ' : line.charAt(start - 1);
        char after = end == line.length() ? ' ' : line.charAt(end);
        boolean inWord = Character.isLetterOrDigit(before) && Character.isLetterOrDigit(after);
        boolean active = switch (c) {
            case '`' -> true;
            case '\\' -> !Character.isLetterOrDigit(after);
            case '(', ':' -> before == ']';
            case '*' -> end - start != 2 || inWord || before == '/' || after == '/';
            case '_' -> !inWord;
            case '~' -> end - start > 1;
            case '|' -> inCell;
            default -> false;
        };
        if (c == '<' || (c == '&' && (after == '#' || Character.isLetter(after)))) {
            return c == '<' ? "&lt;" : "&amp;";
        }
        return active ? "\\" + c : String.valueOf(c);
    }

    private static int runAt(String line, int start) {
        int end = start;
        while (end < line.length() && line.charAt(end) == line.charAt(start)) {
            end++;
        }
        return end - start;
    }

    /** The end of the code span that some backticks open, or -1. A table splits its rows at a bar before it looks for spans. */
    private static int endOfSpan(String line, int open, int length, boolean inCell) {
        int limit = Math.min(line.length(), open + LONGEST_SPAN);
        for (int at = line.indexOf('`', Math.min(open + length, limit), limit); at >= 0; ) {
            int run = runAt(line, at);
            if (run == length) {
                boolean splits = line.indexOf('|', open, at) >= 0
                        && (inCell || line.stripLeading().startsWith("|") || hasMarkup(line));
                return splits || length > 2 ? -1 : at + run;
            }
            at = line.indexOf('`', Math.min(at + run, limit), limit);
        }
        return -1;
    }

    private static boolean hasMarkup(String line) {
        return line.indexOf('<') >= 0 || line.indexOf(']') >= 0;
    }
}
