package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.util.function.Consumer;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.transcripts.RewindingAgents.Exchange;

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

    static void rewinding(RewindingAgents story) {
        ClaudeTranscript session = story.fixtures.claude();
        Consumer<Exchange> say = exchange -> {
            session.time = exchange.time();
            session.human(exchange.prompt()).assistant(exchange.answer());
        };
        story.kept.forEach(say);
        String fork = session.last;
        say.accept(story.undone);
        story.between.run();
        session.last = fork;
        say.accept(story.next);
        session.edit(Path.of(story.file), story.text);
    }
}
