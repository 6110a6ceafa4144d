package rekal.capture.ingest;

import rekal.capture.reader.AgentReader;
import rekal.capture.reader.Findings;
import java.nio.file.Path;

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
