package rekal.cli.view;

import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;

/** A whole turn. */
record TurnView(
        int index, String role, String content, @Nullable String ts, boolean abandoned) {
    static TurnView of(StoredTurn turn) {
        return new TurnView(
                turn.index(), turn.role().label(), turn.content(), JsonTimes.of(turn.time()), turn.abandoned());
    }
}
