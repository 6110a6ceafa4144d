package rekal.search.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A paragraph, a list item, a heading, a row of a table or a block of code.
 *
 * @param heading the one that it stands below; empty if there is none
 * @param lines as they were written, without the space around them
 */
record TextBlock(Statement.Form form, String heading, List<String> lines) {
    /** A full stop after these ends no sentence. */
    private static final Pattern ABBREVIATION = Pattern.compile("(?:e\\.g|i\\.e|vs|\\.\\.|^\\d\\d?)\\.$");

    /** Matches inline Markdown. Its groups are what stays: a whole code span, the words of a link, or emphasised words. */
    private static final Pattern MARKUP = Pattern.compile(
            "(?=[`\\[*#])(?:(`[^`]{1,200}+`)|\\[([^]\\[]{1,200}+)]\\([^)\\s]{1,500}+\\)|(?<![\\w*])\\*(\\p{L}[^*`]{0,80}+)\\*(?![\\w*])|^#+\\s+)");

    /** Matches a code span, which stays, or the stars around bold words. Those of "2**n" and "src/**" are no such pair. */
    private static final Pattern BOLD = Pattern.compile(
            "(?=[`*])(?:(`[^`]{1,200}+`)|(?<![\\p{Alnum}/])\\*\\*(?![\\s/])((?:`[^`]{1,200}+`|[^*`]{1,500}+|\\*(?!\\*)){1,50}+)(?<![\\s/])\\*\\*(?!\\p{Alnum}))");

    private static final Pattern SPACE = Pattern.compile("\\s+");

    /** A line that is shorter than this was ended on purpose, and not wrapped. */
    private static final int WRAPPED_FROM = 50;

    /** A line break ends a sentence too, as it does in a chat, unless the line was only wrapped. A heading is given a colon. */
    List<String> sentences() {
        List<StringBuilder> joined = new ArrayList<>();
        for (String line : lines) {
            if (form.isProse() && !joined.isEmpty() && wasWrapped(joined.getLast(), line)) {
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
                    && !ABBREVIATION
                            .matcher(line)
                            .region(Math.max(0, at - 3), at + 1)
                            .find();
            if (stop || c == '。' || c == '？' || c == '！') {
                sentences.add(line.substring(start, at + 1).strip());
                start = at + 1;
            }
        }
        sentences.add(line.substring(start).strip());
        return sentences;
    }

    private static boolean wasWrapped(CharSequence before, String line) {
        return before.length() >= WRAPPED_FROM
                && ".!?:;{}".indexOf(before.charAt(before.length() - 1)) < 0
                && Character.isLowerCase(line.charAt(0));
    }

    private String plain(String line) {
        String text =
                form == Statement.Form.CODE || !(line.contains("*") || line.contains("](") || line.startsWith("#"))
                        ? line
                        : MARKUP.matcher(BOLD.matcher(line).replaceAll("$1$2")).replaceAll("$1$2$3");
        if (form == Statement.Form.TABLE_ROW) {
            text = Stream.of(text.split("\\|"))
                    .map(String::strip)
                    .filter(cell -> !cell.isEmpty())
                    .collect(Collectors.joining(" — "));
        }
        return (text.contains("  ") || text.contains("\t") ? SPACE.matcher(text).replaceAll(" ") : text)
                + (form.isHeading() && !line.endsWith(":") ? ":" : "");
    }
}
