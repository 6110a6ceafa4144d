package rekal.index.lucene;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Hashes;

/**
 * A turn that sets the agent to work: a person's, or a plan.
 *
 * @param time in epoch milliseconds, or zero
 * @param plan the hash of a plan's text; zero for a person's turn
 */
@API(status = INTERNAL)
public record Prompt(int turn, long time, long plan) {
    static Optional<Prompt> of(StoredTurn turn) {
        long time = turn.time() == null ? 0 : turn.time().toEpochMilli();
        return switch (turn.role()) {
            case HUMAN -> Optional.of(new Prompt(turn.index(), time, 0));
            case PLAN -> Optional.of(new Prompt(turn.index(), time, Hashes.line(turn.content())));
            case ASSISTANT, SUMMARY -> Optional.empty();
        };
    }

    public boolean isPlan() {
        return plan != 0;
    }
}
