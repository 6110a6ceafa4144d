package rekal.search.standing;

import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.search.quote.Quote;
import rekal.search.statement.Label;
import rekal.search.statement.Statement;

/** What a quote says of the code, which decides what it takes for the quote to stand. */
public enum Claim {
    /** A goal, a cause or a decision. It stands while the lines that came of it are there. */
    DESIGN,
    /** It stands while the rejected code is absent. */
    REJECTION,
    /** It stands until a commit deals with it. */
    OPEN_END;

    public static Claim of(StoredNote.Kind kind) {
        return switch (kind) {
            case GOAL, CAUSE, DECISION -> DESIGN;
            case REJECTED, RULE -> REJECTION;
            case OPEN -> OPEN_END;
        };
    }

    /** By its first statement, since the others mostly go on to what was done instead. */
    static Claim of(Quote quote) {
        Statement first = quote.first();
        boolean refuses = quote.turn().role() == Role.HUMAN && first.is(Label.REFUSAL);
        if (refuses || first.is(Label.REJECTION)) {
            return REJECTION;
        }
        return first.is(Label.OPEN) ? OPEN_END : DESIGN;
    }
}
