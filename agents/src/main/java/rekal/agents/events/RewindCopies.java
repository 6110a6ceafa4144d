package rekal.agents.events;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;
import rekal.capture.session.Role;

/**
 * For agents that rewind by copying the start of a conversation into a new session, and leave the original as it was.
 * What the copy lacks was taken back, unless the person has gone on with the original since.
 */
public final class RewindCopies {
    /** One agent's transcripts. */
    public interface Transcripts {
        /** Tells the turns of one, and nothing of any other. */
        void read(Path file, EventSink sink) throws IOException;

        /** The transcript that a rewind copied this one from. */
        Optional<Path> originalOf(Path file) throws IOException;
    }

    private RewindCopies() {}

    /** Tells what a transcript leaves behind in its original, and in that one's original. */
    public static void tell(Path file, Transcripts transcripts, EventSink sink) throws IOException {
        Optional<Path> original = sink.hasEnough() ? Optional.empty() : transcripts.originalOf(file);
        if (original.isEmpty()) {
            return;
        }
        List<Event.Turn> kept = turnsOf(file, transcripts);
        Set<Path> seen = new HashSet<>(List.of(file));
        Path copy = file;
        List<Event.Turn> copied = kept;
        while (original.filter(Files::isRegularFile).filter(seen::add).isPresent()) {
            List<Event.Turn> turns = turnsOf(original.orElseThrow(), transcripts);
            if (wentOnAfter(turns, startOf(copy, after(copied, turns)))) {
                return;
            }
            List<Event.Turn> left = after(turns, kept);
            if (left.stream().anyMatch(turn -> turn.role() == Role.HUMAN)) {
                new EventEmitter(sink, left.getFirst().session())
                        .undone(left.stream().map(Event.Turn::key).toList());
            }
            copy = original.orElseThrow();
            copied = turns;
            original = transcripts.originalOf(copy);
        }
    }

    private static List<Event.Turn> turnsOf(Path file, Transcripts transcripts) throws IOException {
        List<Event.Turn> turns = new ArrayList<>();
        transcripts.read(file, event -> {
            if (event instanceof Event.Turn turn && !turn.text().isBlank()) {
                turns.add(turn);
            }
        });
        return turns;
    }

    /** The turns from the first in which two conversations differ. */
    private static List<Event.Turn> after(List<Event.Turn> turns, List<Event.Turn> other) {
        int shared = 0;
        while (shared < Math.min(turns.size(), other.size())
                && turns.get(shared).text().equals(other.get(shared).text())) {
            shared++;
        }
        return turns.subList(shared, turns.size());
    }

    /** A file that was restored or rewritten is younger than its own first turn. */
    private static Instant startOf(Path copy, List<Event.Turn> ownTurns) throws IOException {
        Instant created = Files.readAttributes(copy, BasicFileAttributes.class)
                .creationTime()
                .toInstant();
        Instant first = ownTurns.isEmpty() ? null : ownTurns.getFirst().time();
        return first != null && first.isBefore(created) ? first : created;
    }

    private static boolean wentOnAfter(List<Event.Turn> turns, Instant moment) {
        return turns.stream()
                .anyMatch(turn -> turn.role() == Role.HUMAN
                        && turn.time() != null
                        && turn.time().isAfter(moment));
    }
}
