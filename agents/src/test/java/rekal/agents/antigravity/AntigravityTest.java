package rekal.agents.antigravity;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.AntigravityFiles;
import rekal.testkit.transcripts.Fixtures;

class AntigravityTest extends ReaderTestCase {
    @Test
    void aFirstPromptIsPlacedByItsWordsAndTime() {
        AntigravityFiles.steps(fixtures);
        assertThat(read().launches()).containsExactly(fixtures.folder.toString());

        fixtures.write(
                ".gemini/antigravity-cli/history.jsonl", "{'display':'$REQUEST','timestamp':1,'workspace':'$ROOT'}\n");
        assertThat(readAnew().launches()).isEmpty();
    }

    @Test
    void resultsAreMatchedToCallsByTheirStepNumbers() {
        AntigravityFiles.steps(fixtures);

        assertThat(read().calls()).containsExactly("a.txt|ok", Fixtures.COMMAND + "|error");
    }
}
