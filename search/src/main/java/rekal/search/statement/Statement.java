package rekal.search.statement;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sentence of a turn, on one line and without Markdown. A heading, a row of a table and a block of code are statements too.
 *
 * <p>Its terms and labels are worked out when they are first asked for, since most statements are never looked at closely.
 * Safe for many threads.
 */
public final class Statement {
    /** What it is in the turn's Markdown. */
    public enum Form {
        /** A first-level heading that opens the turn. */
        TITLE,
        HEADING,
        PARAGRAPH,
        LIST_ITEM,
        CODE,
        TABLE_ROW;

        public boolean isHeading() {
            return this == TITLE || this == HEADING;
        }

        /** Code and tables make no sense on one line. */
        public boolean isProse() {
            return this != CODE && this != TABLE_ROW;
        }
    }

    private final TurnRef turn;
    private final int place;
    private final TextBlock block;
    private final boolean opensBlock;
    private final String text;
    private final Labeller labeller;
    private volatile @Nullable Set<String> terms;
    private volatile @Nullable Set<Label> labels;

    Statement(TurnRef turn, int place, TextBlock block, boolean opensBlock, String text, Labeller labeller) {
        this.turn = turn;
        this.place = place;
        this.block = block;
        this.opensBlock = opensBlock;
        this.text = text;
        this.labeller = labeller;
    }

    public TurnRef turn() {
        return turn;
    }

    /** Its number among the statements of its turn, from 0. */
    public int place() {
        return place;
    }

    /** A heading ends in a colon, and the first sentence of a list item starts with its bullet. */
    public String text() {
        return text;
    }

    public Form form() {
        return block.form();
    }

    /** Whether it is the first sentence of its paragraph or list item. */
    public boolean opensBlock() {
        return opensBlock;
    }

    /** The heading that it stands below, or its own text if it is one. Empty if there is none. */
    public String heading() {
        return form().isHeading() ? text : block.heading();
    }

    /** The number or letter of its list item or heading, such as "2" or "b". Empty if there is none. */
    public String option() {
        return Options.of(block);
    }

    public Set<String> terms() {
        Set<String> known = terms;
        if (known == null) {
            known = TextTerms.of(text);
            terms = known;
        }
        return known;
    }

    public Labeller labeller() {
        return labeller;
    }

    public boolean is(Label label) {
        Set<Label> known = labels;
        if (known == null) {
            known = labeller.labelsOf(this);
            labels = known;
        }
        return known.contains(label);
    }

    @Override
    public String toString() {
        return text;
    }
}
