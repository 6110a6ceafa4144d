package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import rekal.capture.Limit;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;

/** A file of one agent. */
record Transcript(AgentReader agent, Findings.Found file, Scrubber scrubber) {
    /** Its path as the ledger stores it. */
    String name() {
        return scrubber.text(path().toString());
    }

    Path path() {
        return file.path();
    }

    Instant modified() {
        return Instant.EPOCH.plusNanos(file.stamp().modifiedNanos());
    }

    /** When its file was created. A file inside a work tree moves with it, so it counts as new. */
    Instant created() {
        if (agent.writesInWorkTree()) {
            return Instant.now();
        }
        try {
            Path holder = Sqlite.idOf(path()).isPresent() ? Sqlite.databaseOf(path()) : path();
            BasicFileAttributes times = Files.readAttributes(holder, BasicFileAttributes.class);
            return Collections.max(List.of(file.created(), times.creationTime().toInstant()));
        } catch (IOException _) {
            return file.created();
        }
    }

    /** Reads it from its start, outside a capture. Returns false if it cannot be read, which is for a capture to report. */
    boolean skim(EventSink sink) {
        try {
            agent.read(file, Position.START, sink);
            return true;
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError _) {
            return false;
        }
    }

    /** The most bytes that reading it may hold in memory. A compressed one can unpack to any size. */
    long weight() {
        return JsonLines.isCompressed(path())
                ? Limit.RECORD.most()
                : file.stamp().size();
    }
}
