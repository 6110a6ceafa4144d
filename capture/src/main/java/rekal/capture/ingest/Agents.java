package rekal.capture.ingest;

import java.util.List;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.claude.ClaudeCodeReader;
import rekal.capture.reader.codex.CodexReader;

/** The agents whose transcripts rekal reads. */
public final class Agents {
    public static final List<AgentReader> ALL = List.of(new ClaudeCodeReader(), new CodexReader());

    private Agents() {}
}
