package rekal.agents.aider;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.AiderFiles;
import rekal.testkit.transcripts.Fixtures;

class AiderTest extends ReaderTestCase {
    @Test
    void runsAreSessionsThatGrowAndTheModelsHeadingsAreItsOwn() {
        Path history = AiderFiles.history(fixtures);
        read();
        fixtures.append(
                history,
                "> Commit 1a2b3c4 Change b.txt  \n\n#### two  \n#### lines  \n\n#### A heading\n> a quote\nb.py\n<source>\nbody\n</source>\nc.py:\n```\nquoted\n```\n"
                        + "\n# aider chat started at 2026-02-03 10:00:00\n\n#### /run ls  \n");

        Events events = read();
        assertThat(events.turns())
                .containsExactly(
                        Fixtures.TURNS.get(0),
                        Fixtures.TURNS.get(1),
                        "human|two\nlines",
                        "assistant|#### A heading\n> a quote\nc.py:\n```\nquoted\n```",
                        "human|!ls");
        assertThat(events.sessions()).hasSize(2);
        assertThat(events.commits()).containsExactly("1a2b3c4|Change b.txt");
        assertThat(events.tokens()).containsExactly("m|2500|7|0");
    }
}
