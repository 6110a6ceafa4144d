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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.TimedRecords;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Role;

/**
 * The records at a session's start that other sessions of its agent have too, with the same words at the same times. A
 * person who says the same again does so at another time.
 *
 * @param matched the keys of those that were found there
 * @param all with them, those that lie between. The original has passed them over, so the copy must not bring them in
 */
record CopiedOpening(Set<UUID> matched, Set<UUID> all) {
    static final CopiedOpening NONE = new CopiedOpening(Set.of(), Set.of());

    /**
     * @param events those of one session, from its start
     * @param earlier the records of the sessions that it may have copied
     * @param fork what its transcript says, if it says that it opens with a copy
     * @param onlyInOrder the records that an earlier release did not read, such as the answer to a question. None opens an exchange
     */
    static CopiedOpening of(
            List<Event.Keyed> events,
            List<TimedRecords.Timed> earlier,
            Optional<Event.Fork> fork,
            Set<UUID> onlyInOrder) {
        boolean isFork = fork.isPresent();
        long forked = fork.map(Event.Fork::time).map(Instant::toEpochMilli).orElse(Long.MIN_VALUE);
        int lastInherited = lastTurnBefore(forked, events);
        Map<Long, List<TimedRecords.Timed>> unused = new HashMap<>();
        earlier.forEach(record -> unused.computeIfAbsent(record.epochMillis(), _ -> new ArrayList<>())
                .add(record));
        Set<String> originals = new HashSet<>();
        Set<Long> moments = new HashSet<>();
        Set<UUID> matched = new HashSet<>();
        int end = 0;
        long copiedUntil = forked;
        for (int at = 0; at < events.size(); at++) {
            Event.Keyed event = events.get(at);
            boolean inherited = at <= lastInherited;
            Optional<TimedRecords.Timed> original =
                    timed(event).flatMap(own -> take(own, inherited, unused, originals));
            if (original.isPresent()) {
                originals.add(original.get().session());
                if (isFork || showsACopy(event, original.get())) {
                    moments.add(original.get().epochMillis());
                }
                matched.add(event.key());
                end = at + 1;
                copiedUntil = Math.max(copiedUntil, original.get().epochMillis());
            } else if (event instanceof Event.Turn turn && !inherited) {
                boolean isDialog = onlyInOrder.contains(turn.key());
                boolean endsAFork =
                        turn.time() != null && (matched.isEmpty() || (turn.role() == Role.HUMAN && !isDialog));
                if (endsAFork || (!isFork && !isDialog)) {
                    break;
                }
            }
        }
        // A script may start two sessions with one prompt at one moment. They do not stay in step.
        if (moments.size() < (isFork ? 1 : 2)) {
            return NONE;
        }
        while (end < events.size() && goesWithTheCopy(events.get(end), copiedUntil, onlyInOrder)) {
            end++;
        }
        Set<UUID> all =
                events.subList(0, end).stream().map(Event.Keyed::key).collect(Collectors.toCollection(HashSet::new));
        Set<Long> calls = new HashSet<>();
        for (Event.Keyed event : events) {
            if (event instanceof Event.ToolCall call && all.contains(call.key())) {
                calls.add(call.call());
            } else if (event instanceof Event.ToolCall call) {
                calls.remove(call.call());
            } else if (event instanceof Event.ToolResult result && calls.contains(result.call())) {
                all.add(result.key());
            }
        }
        return new CopiedOpening(matched, all);
    }

    /** The place of the last turn that is older than a moment; else -1. */
    private static int lastTurnBefore(long epochMillis, List<Event.Keyed> events) {
        int at = events.size() - 1;
        while (at >= 0
                && !(events.get(at) instanceof Event.Turn turn
                        && turn.time() != null
                        && turn.time().toEpochMilli() < epochMillis)) {
            at--;
        }
        return at;
    }

    /** For a record after the last one that was found. If an earlier release read the original, that may lack it. */
    private static boolean goesWithTheCopy(Event.Keyed event, long copiedUntil, Set<UUID> onlyInOrder) {
        return event instanceof Event.ToolResult
                || event instanceof Event.Diagnostics
                || (onlyInOrder.contains(event.key())
                        && timed(event)
                                .filter(own -> own.epochMillis() <= copiedUntil)
                                .isPresent());
    }

    /**
     * Runs in parallel may act in the same second, so it takes the same words. Where the original has lost its words, it takes
     * the same millisecond, or a copy would bring back what was forgotten.
     */
    private static boolean showsACopy(Event.Keyed event, TimedRecords.Timed original) {
        return event instanceof Event.Turn turn
                && (original.texts().contains(turn.text()) || original.epochMillis() % 1000 != 0);
    }

    /** Empty for an event that has no time, or that is told by its call. */
    static Optional<TimedRecords.Timed> timed(Event.Keyed event) {
        return switch (event) {
            case Event.Turn turn -> timed(event, Table.TURN_RECORDS, turn.time(), List.of(turn.text()));
            case Event.ToolCall call -> timed(event, Table.CALL_RECORDS, call.time(), List.of());
            case Event.Usage usage -> timed(event, Table.USAGE_RECORDS, usage.time(), List.of());
            case Event.ToolResult _, Event.Diagnostics _, Event.Repeat _ -> Optional.empty();
        };
    }

    private static Optional<TimedRecords.Timed> timed(
            Event.Keyed event, Table table, @Nullable Instant time, List<String> texts) {
        return Optional.ofNullable(time)
                .map(at -> new TimedRecords.Timed(event.session().identity(), table, at.toEpochMilli(), texts));
    }

    /**
     * Each original has one copy. A call or a count of tokens is looked for only in the sessions that had the turns. So is an {@code
     * inherited} turn, one from before the fork, which an earlier reader may have stored in other words.
     */
    private static Optional<TimedRecords.Timed> take(
            TimedRecords.Timed own,
            boolean inherited,
            Map<Long, List<TimedRecords.Timed>> unused,
            Set<String> originals) {
        List<TimedRecords.Timed> sameTime = unused.computeIfAbsent(own.epochMillis(), _ -> new ArrayList<>());
        List<TimedRecords.Timed> sameKind =
                sameTime.stream().filter(other -> other.table() == own.table()).toList();
        Optional<TimedRecords.Timed> inAnOriginal = sameKind.stream()
                .filter(other -> originals.contains(other.session()))
                .findFirst();
        Optional<TimedRecords.Timed> found = own.texts().isEmpty()
                ? inAnOriginal
                : sameKind.stream()
                        .filter(other -> other.texts().containsAll(own.texts()))
                        .findFirst()
                        .or(() -> sameKind.stream()
                                .filter(other -> other.texts().stream().anyMatch(CopiedOpening::hasLostText))
                                .findFirst())
                        .or(() -> inAnOriginal.filter(_ -> inherited));
        found.ifPresent(sameTime::remove);
        return found;
    }

    /** Whether a stored turn may once have had other words. */
    static boolean hasLostText(String stored) {
        return Redactor.isPlaceholder(stored) || stored.contains(Redactor.MARK);
    }
}
