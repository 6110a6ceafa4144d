package rekal.capture.ingest;

import java.util.List;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.aider.AiderReader;
import rekal.capture.reader.claude.ClaudeCodeReader;
import rekal.capture.reader.codex.CodexReader;
import rekal.capture.reader.copilot.CopilotReader;
import rekal.capture.reader.cursor.CursorReader;
import rekal.capture.reader.gemini.GeminiReader;
import rekal.capture.reader.kiro.KiroReader;
import rekal.capture.reader.opencode.OpenCodeReader;

/** The agents whose transcripts rekal reads. */
public final class Agents {
    public static final List<AgentReader> ALL = List.of(
            new ClaudeCodeReader(),
            new CodexReader(),
            new GeminiReader(),
            new CopilotReader(),
            new CursorReader(),
            new OpenCodeReader(),
            new KiroReader(),
            new AiderReader());

    private Agents() {}
}
