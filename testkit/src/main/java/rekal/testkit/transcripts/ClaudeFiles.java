package rekal.testkit.transcripts;

import java.nio.file.Path;
import rekal.testkit.ClaudeTranscript;

/** Claude Code's sample transcripts. {@link ClaudeTranscript} builds any other. */
public final class ClaudeFiles {
    private ClaudeFiles() {}

    static Path log(Fixtures fixtures) {
        ClaudeTranscript session = fixtures.claude();
        return session.human(Fixtures.REQUEST)
                .edit(fixtures.folder.resolve("a.txt"), Fixtures.lineOf(session.file))
                .assistant(Fixtures.ANSWER)
                .file;
    }
}
