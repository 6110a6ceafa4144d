package rekal.capture.ingest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.StoredCopies;
import rekal.capture.ledger.TimedRecords;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;

/**
 * Leaves every copy that has new keys to its original, which may have been forgotten or rewound since. Readers only pass on
 * what their transcripts say. A copy that keeps its keys needs none of this.
 *
 * <ul>
 *   <li>A fork, or a session that was resumed or rewound into a new one, is known by its {@link CopiedOpening}.
 *   <li>A compression that writes the kept turns anew names them as {@link Event.Retelling}s.
 *   <li>What one agent copied from another has neither its times nor its tool calls. Its original is there if the copy names a
 *       session that the ledger has, or if another agent said most of the same words.
 * </ul>
 *
 * <p>A copy becomes an {@link Event.Repeat}, so that it stays out at every later reading. One that was stored already is
 * {@link StoredCopies#markOf marked}, and {@code status} offers to forget it.
 */
final class CopiedTurns {
    private final Ledger ledger;
    private final List<? extends BatchBuilder.Input> readings;
    private final KnownRecords known;
    private final BatchSessions sessions;
    private final Set<UUID> onlyInOrder;

    /** By source and time, the records that this batch adds. */
    private final Map<String, Map<Long, List<TimedRecords.Timed>>> added = new HashMap<>();

    /** The times at which a session of this batch opens, and another stored session has a turn. Few batches have any. */
    private final Set<Long> storedOpenings = new HashSet<>();

    CopiedTurns(
            Ledger ledger,
            List<? extends BatchBuilder.Input> readings,
            KnownRecords known,
            BatchSessions sessions,
            Set<UUID> onlyInOrder) {
        this.ledger = ledger;
        this.readings = readings;
        this.known = known;
        this.sessions = sessions;
        this.onlyInOrder = onlyInOrder;
        List<TimedRecords.Timed> openings = readings.stream()
                .flatMap(reading -> bySession(reading).stream()
                        .filter(events -> isToldFromItsStart(events.getFirst().session(), reading)))
                .flatMap(events -> oldestTurn(events).flatMap(CopiedOpening::timed).stream())
                .toList();
        if (!openings.isEmpty()) {
            storedOpenings.addAll(new TimedRecords(ledger).timesSharedWithOthers(openings));
        }
    }

    /** The readings, with the forks last. The times of their files need not tell that. */
    List<? extends BatchBuilder.Input> originalsFirst() {
        return readings.stream()
                .sorted(Comparator.comparing(
                        reading -> reading.events().stream().anyMatch(Event.Fork.class::isInstance)))
                .toList();
    }

    /** A reading's events without its copies. Call it once for each reading, after those before it were added. */
    List<Event> withoutCopies(BatchBuilder.Input reading) {
        Set<UUID> copies = new HashSet<>();
        Map<UUID, SessionRef> certain = new LinkedHashMap<>();
        for (Event event : reading.events()) {
            if (event instanceof Event.Retelling retelling) {
                copies.add(retelling.key());
                certain.put(retelling.key(), retelling.session());
            }
        }
        for (List<Event.Keyed> events : bySession(reading)) {
            SessionRef session = events.getFirst().session();
            if (isToldFromItsStart(session, reading)) {
                Optional<Event.Fork> fork = forkOf(session, reading);
                OpenSession own = sessions.find(session);
                // Of two sessions that hold the same records, only the later is ever the copy.
                CopiedOpening opening = openingOf(events, fork, own == null ? null : own.id());
                copies.addAll(opening.all());
                opening.matched().forEach(key -> certain.put(key, session));
                // A fork that was stored without its opening leaves that to any session, also to a later one.
                if (own != null && fork.isPresent() && lacksItsOpening(events)) {
                    copies.addAll(openingOf(events, fork, null).all());
                }
            }
            noteAdded(events, copies);
        }
        boolean imported = hasOriginal(reading);
        List<Event> events = new ArrayList<>();
        for (Event event : reading.events()) {
            if (event instanceof Event.Keyed keyed
                    && copies.contains(keyed.key())
                    && known.sessionOf(keyed.key()) == null) {
                events.add(new Event.Repeat(keyed.session(), keyed.key()));
            } else {
                events.add(imported ? leftToOtherAgent(event) : event);
            }
        }
        events.addAll(marksOfDoubled(certain));
        return events;
    }

    private boolean isToldFromItsStart(SessionRef session, BatchBuilder.Input reading) {
        return reading.isFromTheStart() || sessions.find(session) == null;
    }

    /** Logs of no known agent are left out: an import compares them with their namesakes. */
    private static Collection<List<Event.Keyed>> bySession(BatchBuilder.Input reading) {
        Map<String, List<Event.Keyed>> bySession = new LinkedHashMap<>();
        for (Event event : reading.events()) {
            if (event instanceof Event.Keyed keyed && !keyed.session().source().equals(SessionRef.IMPORTED)) {
                bySession
                        .computeIfAbsent(keyed.session().identity(), _ -> new ArrayList<>())
                        .add(keyed);
            }
        }
        return bySession.values();
    }

    /** Not always the first. A copied turn that has no time of its own gets that of the copy's start. */
    private static Optional<Event.Turn> oldestTurn(List<Event.Keyed> events) {
        return events.stream()
                .filter(event -> event instanceof Event.Turn turn && turn.time() != null)
                .map(Event.Turn.class::cast)
                .min(Comparator.comparing(turn -> requireNonNull(turn.time())));
    }

    private static Optional<Event.Fork> forkOf(SessionRef session, BatchBuilder.Input reading) {
        return reading.events().stream()
                .filter(Event.Fork.class::isInstance)
                .map(Event.Fork.class::cast)
                .filter(fork -> fork.session().identity().equals(session.identity()))
                .min(Comparator.comparing(fork -> fork.time() == null));
    }

    private boolean lacksItsOpening(List<Event.Keyed> events) {
        return oldestTurn(events).filter(turn -> known.textOf(turn.key()) == null).isPresent();
    }

    private CopiedOpening openingOf(List<Event.Keyed> events, Optional<Event.Fork> fork, @Nullable String before) {
        List<TimedRecords.Timed> originals = originalsOf(events, before);
        return originals.isEmpty() ? CopiedOpening.NONE : CopiedOpening.of(events, originals, fork, onlyInOrder);
    }

    /** What other sessions have at the times of a session's records. With {@code before}, an id, only those that were stored earlier. */
    private List<TimedRecords.Timed> originalsOf(List<Event.Keyed> events, @Nullable String before) {
        SessionRef session = events.getFirst().session();
        OpenSession own = sessions.find(session);
        Map<Long, List<TimedRecords.Timed>> inBatch =
                before == null ? added.getOrDefault(session.source(), Map.of()) : Map.of();
        boolean opensAsAnother = oldestTurn(events)
                // A copy that has its original's keys is left out by those.
                .filter(turn -> known.sessionOf(turn.key()) == null
                        || (own != null && own.id().equals(known.sessionOf(turn.key()))))
                .flatMap(CopiedOpening::timed)
                .map(TimedRecords.Timed::epochMillis)
                .filter(time -> storedOpenings.contains(time) || inBatch.containsKey(time))
                .isPresent();
        if (!opensAsAnother) {
            return List.of();
        }
        Set<Long> times = events.stream()
                .flatMap(event -> CopiedOpening.timed(event).stream())
                .map(TimedRecords.Timed::epochMillis)
                .collect(Collectors.toSet());
        return Stream.concat(
                        new TimedRecords(ledger).at(session.source(), times, before).stream(),
                        times.stream().flatMap(time -> inBatch.getOrDefault(time, List.of()).stream()))
                .filter(record -> !record.session().equals(session.identity()))
                .toList();
    }

    private void noteAdded(List<Event.Keyed> events, Set<UUID> copies) {
        Map<Long, List<TimedRecords.Timed>> ofSource =
                added.computeIfAbsent(events.getFirst().session().source(), _ -> new HashMap<>());
        events.stream()
                .filter(event -> known.sessionOf(event.key()) == null && !copies.contains(event.key()))
                .flatMap(event -> CopiedOpening.timed(event).stream())
                .forEach(record -> ofSource.computeIfAbsent(record.epochMillis(), _ -> new ArrayList<>())
                        .add(record));
    }

    /** Marks for those of some copies that their own session has stored, and that have none yet. */
    private List<Event> marksOfDoubled(Map<UUID, SessionRef> copies) {
        List<Event.Repeat> marks = new ArrayList<>();
        copies.forEach((key, session) -> {
            OpenSession own = sessions.find(session);
            if (own != null && own.id().equals(known.sessionOf(key))) {
                marks.add(new Event.Repeat(session, StoredCopies.markOf(key)));
            }
        });
        KnownRecords marked =
                new KnownRecords(ledger, marks.stream().map(Event.Repeat::key).toList());
        return marks.stream()
                .filter(mark -> marked.sessionOf(mark.key()) == null)
                .map(Event.class::cast)
                .toList();
    }

    private Event leftToOtherAgent(Event event) {
        if (!(event instanceof Event.Turn turn && turn.isCopy())) {
            return event;
        }
        return known.turn(turn.key()) == null
                ? new Event.Repeat(turn.session(), turn.key())
                : turn.withText(Redactor.FORGOTTEN);
    }

    /** Whether a reading has turns of another agent whose original is in the ledger or in this batch. */
    private boolean hasOriginal(BatchBuilder.Input reading) {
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
    void replaceStored(Batch batch) {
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
