package rekal.search.reason;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Titles;

/**
 * A paragraph, an item of a list or another block of a turn.
 *
 * @param heading the one that it stands below; empty if there is none
 * @param lines as they were written, without the space around them
 */
record Statement(Kind kind, String heading, List<String> lines) {
    /** What a statement is in Markdown. */
    enum Kind {
        HEADING,
        PARAGRAPH,
        LIST_ITEM,
        CODE,
        TABLE
    }

    private static final Pattern NO_END = Pattern.compile("(?:e\\.g|i\\.e|vs|\\.\\.|^\\d\\d?)\\.$");
    private static final int LONGEST_LABEL = 30;
    /** A code span, which stays; a link, of which the words stay; or a mark of a heading or of emphasis. */
    private static final Pattern MARKUP = Pattern.compile(
            "(?=[`\\[*#])(?:(`[^`]{1,200}+`)|\\[([^]\\[]{1,200}+)]\\([^)\\s]{1,500}+\\)|(?<![\\w*])\\*(\\p{L}[^*`]{0,80}+)\\*(?![\\w*])|^#+\\s+|(?<!/)\\*\\*(?!/))");

    private static final Pattern SPACE = Pattern.compile("\\s+");

    /** A shorter line was not broken for its width. */
    private static final int WRAPPED_FROM = 50;

    /** That of the item, such as "2" or "b", or else that of its heading. */
    String label() {
        return Wording.labelOf(Titles.cut(lines.getFirst(), LONGEST_LABEL)
                        .replace("*", "")
                        .replace("# ", "")
                        .replace("#", "")
                        .strip())
                .or(() -> Wording.labelOf(heading))
                .orElse("");
    }

    /** Code and tables make no sense on one line. */
    boolean isProse() {
        return kind != Kind.CODE && kind != Kind.TABLE;
    }

    /** A line ends one too, as people break lines in a chat where they mean a stop, unless the next goes on in lower case. A heading ends in a colon. */
    List<String> sentences() {
        List<StringBuilder> joined = new ArrayList<>();
        for (String line : lines) {
            if (isProse() && !joined.isEmpty() && runsOn(joined.getLast(), line)) {
                joined.getLast().append(' ').append(line);
            } else {
                joined.add(new StringBuilder(line));
            }
        }
        return joined.stream()
                .map(line -> plain(line.toString()))
                .flatMap(line -> split(line).stream())
                .filter(sentence -> !sentence.isBlank())
                .toList();
    }

    private static List<String> split(String line) {
        List<String> sentences = new ArrayList<>();
        int start = 0;
        for (int at = 1; at < line.length(); at++) {
            char c = line.charAt(at);
            boolean stop = (c == '.' || c == '!' || c == '?')
                    && line.startsWith(" ", at + 1)
                    && line.charAt(at - 1) != ' '
                    && !NO_END.matcher(line).region(Math.max(0, at - 3), at + 1).find();
            if (stop || c == '。' || c == '？' || c == '！') {
                sentences.add(line.substring(start, at + 1).strip());
                start = at + 1;
            }
        }
        sentences.add(line.substring(start).strip());
        return sentences;
    }

    private static boolean runsOn(CharSequence before, String line) {
        return before.length() >= WRAPPED_FROM
                && ".!?:;{}".indexOf(before.charAt(before.length() - 1)) < 0
                && Character.isLowerCase(line.charAt(0));
    }

    private String plain(String line) {
        String text = kind == Kind.CODE || !(line.contains("*") || line.contains("](") || line.startsWith("#"))
                ? line
                : MARKUP.matcher(line).replaceAll("$1$2$3");
        if (kind == Kind.TABLE) {
            text = Stream.of(text.split("\\|"))
                    .map(String::strip)
                    .filter(cell -> !cell.isEmpty())
                    .collect(Collectors.joining(" — "));
        }
        return (text.contains("  ") || text.contains("\t") ? SPACE.matcher(text).replaceAll(" ") : text)
                + (kind == Kind.HEADING && !line.endsWith(":") ? ":" : "");
    }
}
