package rekal.search.reason;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    /** A code span, which stays; a link, of which the words stay; or a mark of a heading or of emphasis. */
    private static final Pattern MARKUP = Pattern.compile(
            "(`[^`]{1,200}+`)|\\[([^]\\[]{1,200}+)]\\([^)\\s]{1,500}+\\)|(?<![\\w*])\\*(\\p{L}[^*`]{0,80}+)\\*(?![\\w*])|^#+\\s+|(?<!/)\\*\\*(?!/)");

    private static final Pattern SPACE = Pattern.compile("\\s+");

    /** A shorter line was not broken for its width. */
    private static final int WRAPPED_FROM = 50;

    /** That of the item, such as "2" or "b", or else that of its heading. */
    String label() {
        return Wording.labelOf(plain(lines.getFirst()))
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
                .flatMap(SENTENCE_END::splitAsStream)
                .filter(sentence -> !sentence.isBlank())
                .toList();
    }

    private static boolean runsOn(CharSequence before, String line) {
        return before.length() >= WRAPPED_FROM
                && ".!?:;{}".indexOf(before.charAt(before.length() - 1)) < 0
                && Character.isLowerCase(line.charAt(0));
    }

    private String plain(String line) {
        String text = kind == Kind.CODE ? line : MARKUP.matcher(line).replaceAll("$1$2$3");
        if (kind == Kind.TABLE) {
            text = Stream.of(text.split("\\|"))
                    .map(String::strip)
                    .filter(cell -> !cell.isEmpty())
                    .collect(Collectors.joining(" — "));
        }
        return SPACE.matcher(text).replaceAll(" ") + (kind == Kind.HEADING && !line.endsWith(":") ? ":" : "");
    }
}
