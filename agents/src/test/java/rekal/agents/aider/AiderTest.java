package rekal.agents.aider;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.AiderFiles;
import rekal.testkit.transcripts.Fixtures;

class AiderTest extends ReaderTestCase {
    private static final String RUN = "\n# aider chat started at 2026-02-03 10:00:00\n\n";
    private static final String ANSWERED = "#### Go  \n\nDone.\n\n";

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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.txt\n```\n<<<<<< SEARCH\none\n======\ntwo\n>>>>>>>> REPLACE\n```",
                "a.txt\n```\n<<<<<<< SEARCH>\none\n=======\ntwo\n=======\n>>>>>>> REPLACE\n```",
                "```\na.txt\n<<<<<<<< SEARCH\none\n=======\ntwo\n>>>>>>> REPLACE\n```",
                "*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+two\n*** End Patch",
                "```diff\n*** Begin Patch\n*** Add File: a.txt\n+two\n*** End Patch\n```"
            })
    void editsAreReadInEachFormThatAiderApplies(String edit) throws IOException {
        Events events = importText(RUN + ANSWERED + edit + "\n\n> Applied edit to a.txt  \n");

        assertThat(events.written()).containsExactly("a.txt|two");
        assertThat(events.turns()).containsExactly("human|Go", "assistant|Done.");
        assertThat(events.problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "> a.txt  \n> Create new file? (Y)es/(N)o [Yes]: n  \n> Skipping edits to a.txt  \n",
                "> Did not apply edit to a.txt (--dry-run)  \n",
                "> The LLM did not conform to the edit format.  \n> ## SearchReplaceNoExactMatch: no match in a.txt  \n",
                "> Committing a.txt before applying edits.  \n",
                "#### /drop a.txt  \n> Removed a.txt from the chat  \n"
            })
    void anEditThatWasNotAppliedIsNoDrift(String notices) throws IOException {
        Events events = importText(RUN + ANSWERED + "a.txt\n```\ntwo\n```\n\n" + notices);

        assertThat(events.written()).isEmpty();
        assertThat(events.problems()).isEmpty();
    }

    @Test
    void theRestOfANoticeIsNoAnswer() throws IOException {
        Events events = importText(RUN + "> aider --message Go\n\non --set-env swordfish  \n> Aider v0.86.2  \n\n" + ANSWERED);

        assertThat(events.turns()).containsExactly("human|Go", "assistant|Done.");
        assertThat(events.problems()).isEmpty();
    }

    @Test
    void anImportWarnsOfAPromptWhoseMarkIsLost() throws IOException {
        Events events = importText(RUN + "####\u00a0Go  \n\nDone.\n\n> Tokens: 2 sent, 1 received.  \n");

        assertThat(events.problems()).singleElement().asString().contains("without prompt");
    }

    @Test
    void aLinkOutOfTheWorkTreeIsNotFollowed() throws IOException {
        Path history = AiderFiles.history(fixtures);
        Files.createSymbolicLink(history, Files.move(history, fixtures.home.resolve("other.md")));

        assertThat(read().turns()).isEmpty();
    }
}
