package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.ledger.FileState;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;
import rekal.capture.session.Event;

/**
 * The new events of one transcript, scrubbed, each key once.
 *
 * @param position where to go on next time; null when reading failed, though the events before the failure are here
 * @param refused whether the transcript is past a limit, so that reading it again is of no use until it changes
 */
record TranscriptReading(
        TranscriptSelection.Chosen chosen,
        List<Event> events,
        @Nullable Position position,
        Optional<String> problem,
        boolean refused)
        implements BatchBuilder.Input {
    private static final Duration RESTORED_AFTER = Duration.ofMinutes(1);

    /** Raise it when readers learn to see more. Each transcript that earlier ones read is then read once again. */
    static final int READERS_VERSION = 3;

    private static final String VERSION_FIELD = "readers";

    static TranscriptReading of(TranscriptSelection.Chosen chosen, Scrubber scrubber, BranchFiller branches) {
        EventCollector collected = new EventCollector(scrubber);
        Transcript transcript = chosen.transcript();
        if (chosen.previous() != null && isOutdated(chosen.previous().position())) {
            collected.accept(new Event.StartOver());
        }
        try {
            Position position = transcript
                    .agent()
                    .read(transcript.file(), start(chosen), chosen.filter(branches.filling(transcript, collected)))
                    .noting(collected.exceeded());
            List<Event> events = WriterSessions.without(collected.events());
            if (events.size() < collected.events().size() && events.stream().noneMatch(Event.Keyed.class::isInstance)) {
                // Stay at the start: a digest writer's answer may still come, and only its prompt identifies it.
                return new TranscriptReading(chosen, List.of(), start(chosen), Optional.empty(), false);
            }
            return new TranscriptReading(
                    chosen,
                    events,
                    position.withField(VERSION_FIELD, READERS_VERSION).mapTexts(scrubber::text),
                    Optional.empty(),
                    false);
        } catch (Limit.Exceeded cause) {
            return new TranscriptReading(chosen, collected.events(), null, problem(transcript, cause), true);
        } catch (IOException | RuntimeException cause) {
            return new TranscriptReading(chosen, collected.events(), null, problem(transcript, cause), false);
        } catch (OutOfMemoryError | StackOverflowError cause) {
            return new TranscriptReading(chosen, List.of(), null, problem(transcript, cause), false);
        }
    }

    long weight() {
        return events.stream().mapToLong(EventCollector::weightOf).sum();
    }

    static Position start(TranscriptSelection.Chosen chosen) {
        if (chosen.previous() == null) {
            return Position.START;
        }
        Position previous = chosen.previous().position();
        return isOutdated(previous) ? previous.toReadAgain() : previous;
    }

    private static boolean isOutdated(Position position) {
        return position.cursor().isPresent() && position.cursor().number(VERSION_FIELD) < READERS_VERSION;
    }

    @Override
    public boolean isCurrent() {
        return true;
    }

    @Override
    public boolean isFromTheStart() {
        return chosen.previous() == null || isRetold();
    }

    @Override
    public Optional<FileState> outdatedState() {
        return Optional.ofNullable(chosen.previous()).filter(previous -> isOutdated(previous.position()));
    }

    /**
     * Whether this transcript is the original of the one read just before it. The times at which files were created tell
     * that, unless they were restored or copied; then the original is the one that the other goes on from.
     */
    boolean isOriginalOf(TranscriptReading other) {
        if (chosen.previous() != null || !chosen.started().equals(other.chosen.started())) {
            return false;
        }
        Instant created = other.chosen.transcript().file().created().minus(RESTORED_AFTER);
        boolean restored = other.turns()
                .allMatch(turn -> turn.time() == null || turn.time().isBefore(created));
        Set<UUID> ours = turns().map(Event.Turn::key).collect(Collectors.toSet());
        Set<UUID> theirs = other.turns().map(Event.Turn::key).collect(Collectors.toSet());
        return restored && !ours.isEmpty() && theirs.size() > ours.size() && theirs.containsAll(ours);
    }

    private Stream<Event.Turn> turns() {
        return events.stream().filter(Event.Turn.class::isInstance).map(Event.Turn.class::cast);
    }

    @Override
    public String fileHash() {
        return position == null ? "" : position.fileHash();
    }

    /** Facts about a session that has no words yet are left out of a batch; without a cursor they are read again. */
    @Override
    public Optional<FileState> state(boolean complete) {
        if (position == null || start(chosen).fileHash().equals(position.fileHash())) {
            return Optional.empty();
        }
        Position saved = complete ? position : position.withCursor(Json.ABSENT);
        return Optional.of(new FileState(chosen.transcript().name(), saved, chosen.family()));
    }

    /** A file that vanished was moved or expired, which is no problem. */
    static Optional<String> problem(Transcript transcript, Throwable cause) {
        return Files.notExists(transcript.path())
                        && Sqlite.idOf(transcript.path()).isEmpty()
                ? Optional.empty()
                : Optional.of(Findings.cannotRead(transcript.name(), cause));
    }
}
