package rekal.capture.ingest;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.ledger.Ledger;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Role;

/**
 * Keeps out what a reader finds anew in an exchange that was forgotten or has expired. Had it been stored in time, it would
 * have gone with the rest.
 *
 * @param onlyInOrder the records that an earlier release did not read. A person's turn among them opens no exchange
 */
record LostExchanges(Ledger ledger, KnownRecords known, ForgottenHere forgotten, Set<UUID> onlyInOrder) {
    private record Call(String session, long call) {}

    /**
     * A reading's events, with a repeat for each new record between a lost turn and the next prompt that is stored or came later. Unless
     * the reading is retold, only {@code onlyInOrder} can have been missed.
     */
    List<Event> keepOut(List<Event> events, BatchBuilder.Input reading) {
        // By session, the key of the lost turn that it is past.
        Map<String, UUID> afterALoss = new HashMap<>();
        Set<Call> lostCalls = new HashSet<>();
        Set<Call> calls = new HashSet<>();
        List<Event> kept = new ArrayList<>(events);
        for (int at = 0; at < events.size(); at++) {
            // Tokens hold no words, and stay counted after a loss.
            if (!(events.get(at) instanceof Event.Keyed event) || event instanceof Event.Usage) {
                continue;
            }
            String session = event.session().identity();
            if (event instanceof Event.Turn turn) {
                String stored = known.textOf(turn.key());
                UUID lost = afterALoss.get(session);
                if (stored != null && isLost(turn.key(), stored)) {
                    afterALoss.put(session, turn.key());
                } else if (lost != null && (stored != null || opensAnExchange(turn, lost, reading))) {
                    afterALoss.remove(session);
                }
            }
            boolean isLost = afterALoss.containsKey(session);
            if (event instanceof Event.ToolCall call && isLost) {
                lostCalls.add(new Call(session, call.call()));
            } else if (event instanceof Event.ToolCall call) {
                lostCalls.remove(new Call(session, call.call()));
            }
            // A command in the background ends in a later exchange.
            Call ended = event instanceof Event.ToolResult result ? new Call(session, result.call()) : null;
            boolean mayBeMissed = reading.isRetold() || onlyInOrder.contains(event.key());
            boolean staysOut = (mayBeMissed && (isLost || lostCalls.contains(ended))) || calls.contains(ended);
            if (staysOut && known.sessionOf(event.key()) == null) {
                kept.set(at, new Event.Repeat(event.session(), event.key()));
                if (event instanceof Event.ToolCall call) {
                    calls.add(new Call(session, call.call()));
                }
            }
        }
        return kept;
    }

    /** A prompt that an earlier release missed would have gone with the lost turn before it, if it was there by then. */
    private boolean opensAnExchange(Event.Turn turn, UUID lost, BatchBuilder.Input reading) {
        if (turn.role() != Role.HUMAN || onlyInOrder.contains(turn.key()) || known.sessionOf(turn.key()) != null) {
            return false;
        }
        Instant said = turn.time();
        return reading.outdatedState()
                .flatMap(state -> forgottenAt(lost).or(() -> state.savedAt(ledger)))
                .map(loss -> said != null && said.isAfter(loss))
                .orElse(true);
    }

    /** Empty for a turn that has expired, or was forgotten in another clone. */
    private Optional<Instant> forgottenAt(UUID turn) {
        return Redactor.FORGOTTEN.equals(known.textOf(turn)) ? Erasure.lastTimeOf(ledger, turn) : Optional.empty();
    }

    private boolean isLost(UUID key, String stored) {
        return stored.equals(Redactor.FORGOTTEN) || stored.equals(Redactor.EXPIRED) || forgotten.lostAll(key);
    }
}
