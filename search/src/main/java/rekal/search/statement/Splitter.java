package rekal.search.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import rekal.capture.session.Titles;

/**
 * Splits a turn into statements.
 *
 * @param labeller says what each statement does
 */
public record Splitter(Labeller labeller) {
    /** Only so much of a turn is read. The rest of a longer one is a pasted log. */
    public static final int MOST_CHARACTERS = 40_000;

    /** A longer sentence is cut into several statements, so that each can be quoted whole. */
    private static final int LONGEST = 510;

    private static final String CUT = "…";

    /** In their order, so that each one's {@link Statement#place} is its index in the list. */
    public List<Statement> split(TurnRef turn, String text) {
        List<Statement> statements = new ArrayList<>();
        for (TextBlock block : MarkdownBlocks.of(Titles.cut(text, MOST_CHARACTERS))) {
            int first = statements.size();
            for (String part : partsOf(block)) {
                int place = statements.size();
                statements.add(new Statement(turn, place, block, place == first, part, labeller));
            }
        }
        return statements;
    }

    /** A text that is to be quoted as it is, such as some lines of a tool call. */
    public Statement unsplit(TurnRef turn, String text) {
        return new Statement(turn, 0, new TextBlock(Statement.Form.PARAGRAPH, "", List.of(text)), true, text, labeller);
    }

    /** The sentences of a text, for a caller that only shortens it. */
    public static List<String> sentences(String text, Predicate<Statement.Form> wanted) {
        return MarkdownBlocks.of(text).stream()
                .filter(block -> wanted.test(block.form()))
                .flatMap(block -> block.sentences().stream())
                .toList();
    }

    private static List<String> partsOf(TextBlock block) {
        if (block.form() == Statement.Form.CODE) {
            return List.of(String.join(" ", block.lines()));
        }
        List<String> parts = new ArrayList<>();
        for (String sentence : block.sentences()) {
            String opening = "";
            int from = 0;
            while (sentence.length() - from > LONGEST) {
                int space = sentence.lastIndexOf(' ', from + LONGEST);
                int to = space > from + LONGEST / 2 ? space : sentence.offsetByCodePoints(from + LONGEST + 1, -1);
                parts.add(opening + sentence.substring(from, to).strip() + CUT);
                opening = CUT;
                from = to;
            }
            parts.add(opening + sentence.substring(from).strip());
        }
        return parts;
    }
}
