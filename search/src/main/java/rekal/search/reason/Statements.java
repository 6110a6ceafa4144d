package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.apiguardian.api.API;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Cuts a turn into statements. It reads the turn as Markdown. */
@API(status = INTERNAL)
public final class Statements {
    private static final int DEEPEST = 40;

    /** Indented lines and tags are mostly pasted prose, so neither makes a block. The source lines are kept, so no inline is parsed. */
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
    private final List<Statement> statements = new ArrayList<>();
    private String heading = "";

    private Statements(String text) {
        source = text.lines().toList();
    }

    static List<Statement> of(String text) {
        Statements cutter = new Statements(text);
        cutter.visit(PARSER.parse(text));
        return cutter.statements;
    }

    /** The sentences of a turn's prose. */
    public static List<String> sentencesOf(String text) {
        return of(text).stream()
                .filter(Statement::isProse)
                .flatMap(statement -> statement.sentences().stream())
                .toList();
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
        Statement.Kind kind = kindOf(block);
        List<String> lines = block.getSourceSpans().stream()
                .map(span ->
                        QUOTED.matcher(source.get(span.getLineIndex()).strip()).replaceFirst(""))
                .filter(line -> !NO_WORDS.matcher(line).matches())
                .toList();
        for (int from = 0, to = 0; from < lines.size(); from = to) {
            boolean table = isRow(lines.get(from), kind);
            to++;
            // Each row of a table is a statement of its own.
            while (!table && to < lines.size() && !isRow(lines.get(to), kind)) {
                to++;
            }
            statements.add(new Statement(table ? Statement.Kind.TABLE : kind, heading, lines.subList(from, to)));
        }
        if (kind == Statement.Kind.HEADING && !lines.isEmpty()) {
            heading = String.join(" ", statements.getLast().sentences());
        }
    }

    private static boolean isRow(String line, Statement.Kind kind) {
        return kind != Statement.Kind.CODE && line.startsWith("|");
    }

    /** A line of dashes below a paragraph is meant as a rule more often than as a heading. */
    private static Statement.Kind kindOf(Node block) {
        if (block instanceof FencedCodeBlock) {
            return Statement.Kind.CODE;
        }
        if (block instanceof Heading && block.getSourceSpans().size() == 1) {
            return Statement.Kind.HEADING;
        }
        return block.getParent() instanceof ListItem ? Statement.Kind.LIST_ITEM : Statement.Kind.PARAGRAPH;
    }
}
