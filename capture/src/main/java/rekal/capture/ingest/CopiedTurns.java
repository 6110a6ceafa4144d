package rekal.capture.ingest;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.StoredCopies;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;

/**
 * Leaves a conversation that one agent copied from another to its original, which has its times and its tool calls.
 *
 * <p>The copy shares no ids with the original. So the original is there if the copy names a session that the ledger has,
 * or if another agent said most of the same words.
 */
final class CopiedTurns {
    private final Ledger ledger;
    private final List<? extends BatchBuilder.Input> readings;

    CopiedTurns(Ledger ledger, List<? extends BatchBuilder.Input> readings) {
        this.ledger = ledger;
        this.readings = readings;
    }

    /** Whether a reading has copied turns whose original is in the ledger or in this batch. */
    boolean hasOriginal(BatchBuilder.Input reading) {
        List<Event.Turn> copies = turnsOf(reading).filter(Event.Turn::isCopy).toList();
        if (copies.isEmpty()) {
            return false;
        }
        if (reading.events().stream().anyMatch(event -> event instanceof Event.CopyOf named && isKnown(named))) {
            return true;
        }
        String source = copies.getFirst().session().source();
        Set<String> said = saidInBatchByOthers(source);
        if (!isMostlyAmong(copies, said)) {
            said.addAll(new StoredCopies(ledger).saidByOthers(source, textsOf(copies)));
        }
        return isMostlyAmong(copies, said);
    }

    /** Empties the stored copies whose original has come in this batch. Rows cannot be deleted, so each gets a revision. */
    void replaceStored(Batch batch, KnownRecords known) {
        Map<String, List<StoredCopies.Copy>> bySession = new StoredCopies(ledger)
                .all().stream()
                        // A copy that was read again in this batch has been dealt with.
                        .filter(copy -> known.sessionOf(copy.turn().key()) == null)
                        .collect(Collectors.groupingBy(copy -> copy.place().sessionId()));
        for (List<StoredCopies.Copy> copies : bySession.values()) {
            List<Event.Turn> turns =
                    copies.stream().map(StoredCopies.Copy::turn).toList();
            if (isMostlyAmong(
                    turns, saidInBatchByOthers(turns.getFirst().session().source()))) {
                copies.forEach(copy -> batch.add(
                        NewRows.turn(copy.place().revised(), copy.turn().withText(Redactor.FORGOTTEN))));
            }
        }
    }

    private boolean isKnown(Event.CopyOf original) {
        return turnsInBatch().anyMatch(turn -> turn.session().nativeId().equals(original.nativeId()))
                || !new SessionNames(ledger)
                        .byIdentity(List.of(original.nativeId()))
                        .isEmpty();
    }

    private Set<String> saidInBatchByOthers(String source) {
        return turnsInBatch()
                .filter(turn -> !turn.session().source().equals(source))
                .map(Event.Turn::text)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Stream<Event.Turn> turnsInBatch() {
        return readings.stream().flatMap(CopiedTurns::turnsOf);
    }

    private static Stream<Event.Turn> turnsOf(BatchBuilder.Input reading) {
        return reading.events().stream().filter(Event.Turn.class::isInstance).map(Event.Turn.class::cast);
    }

    private static Set<String> textsOf(List<Event.Turn> turns) {
        return turns.stream().map(Event.Turn::text).collect(Collectors.toSet());
    }

    private static boolean isMostlyAmong(List<Event.Turn> copies, Set<String> said) {
        Set<String> texts = textsOf(copies);
        return texts.stream().filter(said::contains).count() * 2 > texts.size();
    }
}
