package rekal.search.why;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.search.quote.Candidate;
import rekal.search.quote.Ranker;
import rekal.search.standing.Standing;
import rekal.search.statement.TurnRef;

/**
 * Whose words a possible reason has, and what they are about. The first components are as in {@link Reason}.
 *
 * @param ofTheEdit whether its turn is in the exchange of the very edit that wrote the code
 */
record Credit(
        Reason.Kind kind, @Nullable String author, @Nullable String commit, boolean earlier, boolean ofTheEdit) {
    /** The reason of one quote, or of several of its turn whose words are {@code text}. */
    static Reason reason(Candidate<Credit> candidate, String text, List<Reason.Mark> marks, Standing standing) {
        Credit credit = candidate.detail();
        TurnRef turn = candidate.quote().turn();
        return new Reason(
                text,
                credit.kind,
                turn.role(),
                credit.author,
                credit.kind == Reason.Kind.COMMIT
                        ? null
                        : new Explanation.Place(turn.source(), turn.index(), turn.time()),
                turn.time(),
                credit.commit,
                credit.earlier,
                marks,
                (credit.kind == Reason.Kind.WRITTEN ? Ranker.WHY : Ranker.MENTION).explain(candidate.features()),
                standing,
                null);
    }
}
