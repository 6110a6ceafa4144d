package rekal.cli.output;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class SearchTextTest extends InRepository {
    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    @Test
    void aSearchShowsTheAnswerBesideItsQuestionAndStaysWithinItsRoom() {
        work.next(repository.claude())
                .human("Why is the pelican's cage painted green?")
                .assistant("Let me check the notes.")
                .assistant("The keeper found that it calms the bird, and it hides the algae as well.");
        for (int number = 0; number < 8; number++) {
            ClaudeTranscript session = work.next(repository.claude());
            for (int turn = 0; turn < 12; turn++) {
                session.assistant(("The cage of run " + number + " has part" + turn + " and piece" + turn + " at side"
                                + turn + " and w" + number + turn + ". ")
                        .repeat(12));
            }
        }
        repository.checkpoint();

        assertThat(repository.rekal("search", "why is the pelican cage green").out())
                .containsSubsequence("human: Why is the pelican", "assistant, turn 2: The keeper found")
                .doesNotContain("Let me check");
        assertThat(repository.rekal("search", "cage part").out().length()).isBetween(2500, 4000);
    }

    @Test
    void workOnABranchThatThisCloneLacksIsNotCalledAbandoned() {
        ClaudeTranscript elsewhere = work.next(repository.claude());
        elsewhere.common.put("gitBranch", "on-the-laptop");
        elsewhere.human("Write the pelican").edit(repository.folder.resolve("Retry.java"), RETRY);
        work.next(repository.claude())
                .human("Write the heron")
                .edit(repository.folder.resolve("AccountCache.java"), CACHE);
        repository.checkpoint();

        assertThat(repository.rekal("search", "pelican").out()).contains("[not in this clone]");
        assertThat(repository.rekal("show", elsewhere.id).out()).contains("code not in this clone");
        assertThat(repository.json("search", "pelican").toString()).contains("\"state\":\"abandoned\"");
        assertThat(repository.rekal("search", "heron").out()).contains("[never landed]");
    }
}
