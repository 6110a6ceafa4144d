package rekal.capture.ingest;

import java.nio.file.Path;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.Findings;

/** A file of one agent. */
record Transcript(AgentReader agent, Findings.Found file, Scrubber scrubber) {
    /** Its path as the ledger stores it. */
    String name() {
        return scrubber.text(path().toString());
    }

    Path path() {
        return file.path();
    }
}
