package rekal.search.quote;

import java.util.ArrayList;
import java.util.List;
import rekal.search.statement.Label;
import rekal.search.statement.Statement;

/** Decides which of its neighbours a statement is quoted with. */
public final class Neighbours {
    /** How much a quote takes in, if it fits. */
    public enum Reach {
        /** Only what it needs: the sentence before "This means…", and what follows a colon. */
        NEEDED,
        /** Also the rest of its paragraph or list item. */
        BLOCK,
        /** Also the next blocks, while it is too short to tell much. */
        FULL
    }

    /** The length of a quote, in characters, unless it is one statement. */
    public static final int LONGEST = 340;

    private static final int TELLS_MUCH = 150;

    private static final int LONGEST_CAPTION = 60;
    private static final int LONGEST_LEAD_IN = 70;

    private final List<Statement> turn;
    private final Reach reach;
    private final int longest;

    private Neighbours(List<Statement> turn, Reach reach, int longest) {
        this.longest = longest;
        this.turn = turn;
        this.reach = reach;
    }

    /** A quote around each statement of a turn but its code, in their order. Some overlap. */
    public static List<Quote> quotes(List<Statement> turn, Reach reach) {
        return quotes(turn, reach, LONGEST);
    }

    /** The same for quotes of another length. */
    public static List<Quote> quotes(List<Statement> turn, Reach reach, int longest) {
        Neighbours neighbours = new Neighbours(turn, reach, longest);
        List<Quote> quotes = new ArrayList<>();
        for (Statement statement : turn) {
            if (statement.form() != Statement.Form.CODE) {
                Quote quote = neighbours.around(statement.place());
                if (quotes.isEmpty() || !isSame(quotes.getLast(), quote)) {
                    quotes.add(quote);
                }
            }
        }
        return quotes;
    }

    /** A statement of a turn, with as many of those after it as fit into a length. */
    public static Quote from(Statement first, List<Statement> turn, int longest) {
        int last = first.place();
        int length = first.text().length();
        while (last + 1 < turn.size() && length + 1 + turn.get(last + 1).text().length() <= longest) {
            length += 1 + turn.get(++last).text().length();
        }
        return new Quote(turn, first.place(), last);
    }

    /** The whole paragraphs or list items that a quote is from. */
    public static Quote blocksOf(Quote quote) {
        List<Statement> turn = quote.wholeTurn();
        int first = quote.first().place();
        int last = quote.last().place();
        while (!turn.get(first).opensBlock()) {
            first--;
        }
        while (last + 1 < turn.size() && !turn.get(last + 1).opensBlock()) {
            last++;
        }
        return new Quote(turn, first, last);
    }

    private static boolean isSame(Quote one, Quote other) {
        return one.first().place() == other.first().place()
                && one.last().place() == other.last().place();
    }

    private Quote around(int place) {
        int first = place;
        int last = place;
        int length = turn.get(place).text().length();
        while (first > 0 && length + lengthAt(first - 1) <= longest && needsTheOneBefore(first)) {
            length += lengthAt(--first);
        }
        while (last + 1 < turn.size() && length + lengthAt(last + 1) <= longest && takesTheNext(first, last, length)) {
            length += lengthAt(++last);
        }
        while (last > first && dangles(turn.get(last))) {
            last--;
        }
        return new Quote(turn, first, last);
    }

    private int lengthAt(int place) {
        return 1 + turn.get(place).text().length();
    }

    /** With a reach other than {@code NEEDED}, a quote goes back only within its own block. */
    private boolean needsTheOneBefore(int place) {
        Statement statement = turn.get(place);
        if (reach != Reach.NEEDED) {
            return !statement.opensBlock() && statement.is(Label.CONTINUATION);
        }
        return canJoin(turn, place)
                && !turn.get(place - 1).form().isHeading()
                && (statement.is(Label.CONTINUATION) || isCaption(place - 1));
    }

    private boolean takesTheNext(int first, int last, int length) {
        Statement next = turn.get(last + 1);
        if (!canJoin(turn, last + 1)) {
            return false;
        }
        boolean inItsList =
                next.form() == Statement.Form.LIST_ITEM && turn.get(first).form() != Statement.Form.LIST_ITEM;
        boolean leadsOn = turn.get(last).text().endsWith(":") || isCaption(last);
        return switch (reach) {
            case NEEDED ->
                turn.get(last).form() != Statement.Form.TITLE
                        && (leadsOn
                                || (inItsList
                                        && next.opensBlock()
                                        && turn.get(last).form() == Statement.Form.LIST_ITEM));
            case BLOCK, FULL ->
                leadsOn
                        || inItsList
                        || !next.opensBlock()
                        || next.is(Label.CONTINUATION)
                        || (reach == Reach.FULL && length < TELLS_MUCH);
        };
    }

    /** Whether a statement can be on one line with the one before it. */
    private static boolean canJoin(List<Statement> turn, int place) {
        Statement statement = turn.get(place);
        return !statement.opensBlock()
                || (statement.form().isProse()
                        && !statement.form().isHeading()
                        && turn.get(place - 1).form().isProse());
    }

    /** A short first sentence, such as "Logging.", only names what its block is about. */
    private boolean isCaption(int place) {
        return turn.get(place).opensBlock()
                && turn.get(place).text().length() < LONGEST_CAPTION
                && place + 1 < turn.size()
                && !turn.get(place + 1).opensBlock();
    }

    /** Whether a closing statement only leads to what is not quoted. */
    private static boolean dangles(Statement statement) {
        return statement.text().length() < LONGEST_LEAD_IN
                && (statement.text().endsWith(":") || statement.is(Label.NARRATION));
    }
}
