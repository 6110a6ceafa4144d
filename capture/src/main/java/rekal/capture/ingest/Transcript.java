package rekal.capture.ingest;

import java.nio.file.Path;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.Findings;

/**
 * A file of one agent.
 *
 * @param name its path as the ledger stores it
 */
record Transcript(AgentReader agent, Findings.Found file, String name) {
    Path path() {
        return file.path();
    }
}
