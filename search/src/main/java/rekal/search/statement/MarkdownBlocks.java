package rekal.search.statement;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import rekal.capture.session.Titles;

/** Reads a turn as Markdown, and lists its blocks. */
final class MarkdownBlocks {
    private static final int DEEPEST = 40;

    /** Each statement below a heading is labelled by it too, so only its start is kept. */
    private static final int LONGEST_HEADING = 200;

    /** Indented lines and HTML tags are mostly pasted prose, so they are read as paragraphs. Only the blocks' source lines are needed, so inline Markdown is not parsed. */
    private static final Parser PARSER = Parser.builder()
            .enabledBlockTypes(new LinkedHashSet<>(
                    List.of(BlockQuote.class, Heading.class, FencedCodeBlock.class, ListBlock.class)))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS)
            .maxOpenBlockParsers(DEEPEST)
            .inlineParserFactory(_ -> (_, _) -> {})
            .build();

    /** A rule, the line below a table's head, or the fence of some code. */
    private static final Pattern NO_WORDS = Pattern.compile("[-|: *_=]*|(?:```|~~~).*");

    private static final Pattern QUOTED = Pattern.compile("^>[> ]*+");

    private final List<String> source;
    private final List<TextBlock> blocks = new ArrayList<>();
    private String heading = "";

    private MarkdownBlocks(String text) {
        source = text.lines().toList();
    }

    static List<TextBlock> of(String text) {
        MarkdownBlocks reader = new MarkdownBlocks(text);
        reader.visit(PARSER.parse(text));
        return reader.blocks;
    }

    private void visit(Node container) {
        for (Node block = container.getFirstChild(); block != null; block = block.getNext()) {
            if (block.getFirstChild() == null) {
                add(block);
            } else {
                visit(block);
            }
        }
    }

    /** Agents put a table right below a sentence, so it may be part of a paragraph. */
    private void add(Node block) {
        Statement.Form form = formOf(block);
        List<String> lines = block.getSourceSpans().stream()
                .map(span ->
                        QUOTED.matcher(source.get(span.getLineIndex()).strip()).replaceFirst(""))
                .filter(line -> !NO_WORDS.matcher(line).matches())
                .toList();
        for (int from = 0, to = 0; from < lines.size(); from = to) {
            boolean table = isRow(lines.get(from), form);
            to++;
            // Each row of a table is a block of its own.
            while (!table && to < lines.size() && !isRow(lines.get(to), form)) {
                to++;
            }
            blocks.add(new TextBlock(table ? Statement.Form.TABLE_ROW : form, heading, lines.subList(from, to)));
        }
        if (form.isHeading() && !lines.isEmpty()) {
            heading = Titles.cut(String.join(" ", blocks.getLast().sentences()), LONGEST_HEADING);
        }
    }

    private static boolean isRow(String line, Statement.Form form) {
        return form != Statement.Form.CODE && line.startsWith("|");
    }

    /** A line of dashes below a paragraph is meant as a rule more often than as a heading. */
    private Statement.Form formOf(Node block) {
        if (block instanceof FencedCodeBlock) {
            return Statement.Form.CODE;
        }
        if (block instanceof Heading title && block.getSourceSpans().size() == 1) {
            return title.getLevel() == 1 && blocks.size() < 2 ? Statement.Form.TITLE : Statement.Form.HEADING;
        }
        return block.getParent() instanceof ListItem ? Statement.Form.LIST_ITEM : Statement.Form.PARAGRAPH;
    }
}
