package rekal.agents.cline;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import rekal.agents.events.RewindCopies;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.WholeRecords;
import rekal.capture.store.SafeFiles;

/**
 * Restoring a checkpoint starts a new session with the messages up to it. Nothing names the old one, so it is known by
 * the id of its first message.
 */
final class RestoredSessions implements RewindCopies.Transcripts {
    private final Path copy;

    RestoredSessions(Path copy) {
        this.copy = copy;
    }

    /** A copy need not have the summary of the messages that it kept. A later summary is taken back with the turns that it sums up. */
    @Override
    public void read(Path file, EventSink sink) {
        Json summary = CompactedHistory.summaryBeside(file);
        new SessionParser("", Cline.manifestIn(Cline.parentOf(file)), sink)
                .withSummary(summary.isPresent() && summary.number("ts") > lastKept() ? summary : Json.ABSENT)
                .accept(WholeRecords.jsonOrAbsent(file));
    }

    /** The time of the last message that the copy started with. */
    private long lastKept() {
        long started = startOf(Cline.manifestIn(Cline.parentOf(copy))).toEpochMilli();
        return WholeRecords.jsonOrAbsent(copy).get("messages").items().stream()
                .mapToLong(message -> message.number("ts"))
                .filter(time -> time < started)
                .max()
                .orElse(0);
    }

    @Override
    public Optional<Path> originalOf(Path file) {
        Path folder = Cline.parentOf(file);
        Json manifest = Cline.manifestIn(folder);
        Instant started = startOf(manifest);
        Json first = firstMessageIn(file);
        boolean seeded =
                first.get("id").isText() && first.number("ts") > 0 && first.number("ts") < started.toEpochMilli();
        if (!seeded || manifest.get("metadata").get("fork").isPresent()) {
            return Optional.empty();
        }
        Map<Instant, Path> earlier = new TreeMap<>(Comparator.reverseOrder());
        for (Path session : SafeFiles.list(Cline.parentOf(folder))) {
            Json other = Cline.manifestIn(session);
            if (other.text("cwd").equals(manifest.text("cwd")) && startOf(other).isBefore(started)) {
                earlier.put(startOf(other), Cline.messagesIn(session));
            }
        }
        return earlier.values().stream()
                .filter(messages -> messages.toFile().lastModified() >= first.number("ts"))
                .filter(messages -> firstMessageIn(messages).text("id").equals(first.text("id")))
                .findFirst();
    }

    private static Instant startOf(Json manifest) {
        return requireNonNullElse(Fields.time(manifest.get("started_at")), Instant.EPOCH);
    }

    private static Json firstMessageIn(Path file) {
        return WholeRecords.jsonOrAbsent(file).get("messages").items().stream()
                .findFirst()
                .orElse(Json.ABSENT);
    }
}
