package rekal.testkit.transcripts;

import java.time.Instant;
import java.util.Map;
import java.util.function.BiFunction;

/** The {@link Recorder} of each agent. */
public final class Recorders {
    /** By agent, what makes a recorder whose conversation starts at a moment. */
    public static final Map<String, BiFunction<Fixtures, Instant, Recorder>> ALL = Map.ofEntries(
            Map.entry("aider", AiderRecorder::new),
            Map.entry("antigravity", AntigravityRecorder::new),
            Map.entry("claude-code", ClaudeRecorder::new),
            Map.entry("cline", ClineRecorder::new),
            Map.entry("codex", CodexRecorder::new),
            Map.entry("copilot-chat", CopilotChatRecorder::new),
            Map.entry("copilot-cli", CopilotRecorder::new),
            Map.entry("cursor", CursorRecorder::new),
            Map.entry("droid", DroidRecorder::new),
            Map.entry("gemini-cli", GeminiRecorder::new),
            Map.entry("kilo", (fixtures, start) -> new OpenCodeRecorder("kilo", fixtures, start)),
            Map.entry("kiro", KiroRecorder::new),
            Map.entry("opencode", (fixtures, start) -> new OpenCodeRecorder("opencode", fixtures, start)),
            Map.entry("pi", PiRecorder::new));

    private Recorders() {}
}
