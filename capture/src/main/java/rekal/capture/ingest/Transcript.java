package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Path;
import rekal.capture.Limit;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;

/** A file of one agent. */
record Transcript(AgentReader agent, Findings.Found file, Scrubber scrubber) {
    /** Its path as the ledger stores it. */
    String name() {
        return scrubber.text(path().toString());
    }

    Path path() {
        return file.path();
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
