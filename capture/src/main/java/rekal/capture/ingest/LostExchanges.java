package rekal.capture.ingest;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Role;

/**
 * Keeps out what a reader finds anew in an exchange that was forgotten or has expired. Had it been stored in time, it would
 * have gone with the rest.
 *
 * @param onlyInOrder the records that an earlier release did not read. A person's turn among them opens no exchange
 */
record LostExchanges(KnownRecords known, ForgottenHere forgotten, Set<UUID> onlyInOrder) {
    private record Call(String session, long call) {}

    /**
     * The events, with a repeat for each new record between a lost turn and the next prompt.
     *
     * @param isRetold whether an earlier reading had passed them. If not, only {@code onlyInOrder} can have been missed
     */
    List<Event> keepOut(List<Event> events, boolean isRetold) {
        Set<String> afterALoss = new HashSet<>();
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
                if (stored != null && isLost(turn.key(), stored)) {
                    afterALoss.add(session);
                } else if (stored != null || (turn.role() == Role.HUMAN && !onlyInOrder.contains(turn.key()))) {
                    afterALoss.remove(session);
                }
            }
            boolean staysOut = (afterALoss.contains(session) && (isRetold || onlyInOrder.contains(event.key())))
                    || (event instanceof Event.ToolResult result && calls.contains(new Call(session, result.call())));
            if (staysOut && known.sessionOf(event.key()) == null) {
                kept.set(at, new Event.Repeat(event.session(), event.key()));
                if (event instanceof Event.ToolCall call) {
                    calls.add(new Call(session, call.call()));
                }
            }
        }
        return kept;
    }

    private boolean isLost(UUID key, String stored) {
        return stored.equals(Redactor.FORGOTTEN) || stored.equals(Redactor.EXPIRED) || forgotten.lostAll(key);
    }
}
