package rekal.cli.view;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;

/** A whole turn. Only {@code show} tells what notes have {@code cited} of one that has no words. */
record TurnView(
        int index,
        String role,
        String content,
        @Nullable String ts,
        boolean abandoned,
        Optional<List<String>> cited) {
    static TurnView of(StoredTurn turn) {
        return of(turn, Optional.empty());
    }

    static TurnView of(StoredTurn turn, Optional<List<String>> cited) {
        return new TurnView(
                turn.index(), turn.role().label(), turn.content(), JsonTimes.of(turn.time()), turn.abandoned(), cited);
    }
}
