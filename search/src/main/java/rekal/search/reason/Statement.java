package rekal.search.reason;

import java.util.List;
import java.util.regex.Pattern;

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

    private static final Pattern SENTENCE_END =
            Pattern.compile("(?<=[^\\s][.!?])(?<!e\\.g\\.|i\\.e\\.|vs\\.|\\.\\.\\.|^\\d\\.|^\\d\\d\\.)\\s+|(?<=[。？！])");
    private static final Pattern MARKUP = Pattern.compile("^#+\\s+|\\*\\*");
    private static final Pattern SPACE = Pattern.compile("\\s+");

    /** Code and tables make no sense on one line. */
    boolean isProse() {
        return kind != Kind.CODE && kind != Kind.TABLE;
    }

    /** A line ends one too, as people break lines in a chat where they mean a stop. A heading ends in a colon. */
    List<String> sentences() {
        return lines.stream()
                .map(this::plain)
                .flatMap(SENTENCE_END::splitAsStream)
                .filter(sentence -> !sentence.isBlank())
                .toList();
    }

    private String plain(String line) {
        String text = kind == Kind.CODE ? line : MARKUP.matcher(line).replaceAll("");
        return SPACE.matcher(text).replaceAll(" ") + (kind == Kind.HEADING && !line.endsWith(":") ? ":" : "");
    }
}
