package rekal.engine.notes;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.TurnOutline;
import rekal.capture.session.Role;
import rekal.engine.core.ReadView;

/**
 * The wait for the end of a family's exchange. An agent sums its work up after it has committed. That is the best source of reasons,
 * and should be in the same call as the rest.
 *
 * @param changed when the family was first seen in its {@code state}
 */
record ExchangeWait(Instant began, long state, Instant changed) {
    private static final Duration LONGEST = Duration.ofMinutes(2);

    /** The silence that ends an exchange after an answer, which a tool call may still follow. */
    private static final Duration AFTER_AN_ANSWER = Duration.ofSeconds(3);

    /** The same after a prompt or a tool call, where the agent owes an answer. */
    private static final Duration BEFORE_AN_ANSWER = Duration.ofSeconds(30);

    static ExchangeWait of(RecentFamily family, Instant now) {
        return new ExchangeWait(now, family.state(), now);
    }

    ExchangeWait seeing(RecentFamily family, Instant now) {
        return family.state() == state ? this : new ExchangeWait(began, family.state(), now);
    }

    boolean isOver(RecentFamily family, Instant now, ReadView view) {
        // The agent's clock may be ahead of this one.
        Duration silence = Duration.between(Collections.min(List.of(family.ended(), changed)), now);
        return now.isAfter(began.plus(LONGEST))
                || silence.compareTo(BEFORE_AN_ANSWER) >= 0
                || (silence.compareTo(AFTER_AN_ANSWER) >= 0 && endsInAnAnswer(family.root(), view));
    }

    private static boolean endsInAnAnswer(StoredSession session, ReadView view) {
        return view.ledger(ledger -> {
            List<TurnOutline> turns = TurnOutline.of(ledger, session.id());
            return !turns.isEmpty()
                    && turns.getLast().role() == Role.ASSISTANT
                    && new Sessions(ledger)
                            .allCalls(session.id()).stream()
                                    .allMatch(call ->
                                            call.turn() < turns.getLast().index());
        });
    }
}
