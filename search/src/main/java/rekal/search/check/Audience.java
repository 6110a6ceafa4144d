package rekal.search.check;

import java.util.function.IntPredicate;
import java.util.function.Predicate;
import rekal.capture.ledger.StoredNote;
import rekal.search.statement.TurnRef;

/**
 * What the reader of a check may be told. Commits' messages may always be.
 *
 * @param families tests a family's number
 */
public record Audience(IntPredicate families, Predicate<TurnRef> turns, Predicate<StoredNote> notes) {
    /** The owner of the ledger. */
    public static final Audience OWNER = new Audience(_ -> true, _ -> true, _ -> true);
}
