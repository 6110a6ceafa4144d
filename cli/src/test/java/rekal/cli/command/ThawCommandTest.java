package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class ThawCommandTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void thawKeepsToPathsOpensAWorktreeAndWaitsForAMerge() {
        ClaudeTranscript session = timeline.agentWrites("src/Retry.java", RETRY).assistant("The first way is written.");
        timeline.type("Retry.java", "one");
        String id = repository.json("freeze").text("id");
        session.time = Instant.now().plusMillis(1);
        session.human("Now try another way");
        timeline.type("src/Retry.java", CACHE);
        timeline.type("Retry.java", "two");
        assertThat(repository.rekal("diff", id).succeeded().out())
                .contains("Now try another way", "-one", "+two")
                .doesNotContain("first way");

        assertThat(repository
                        .rekal("thaw", id, "--yes", "--", "Retry.java")
                        .succeeded()
                        .out())
                .matches("(?s).*rekal resume \\w+ --turn 1\n");
        assertThat(repository.folder.resolve("Retry.java")).hasContent("one");
        assertThat(repository.folder.resolve("src/Retry.java")).hasContent(CACHE);
        assertThat(repository.rekal("thaw", id, "--yes", "--", "typo").exitCode())
                .isEqualTo(2);

        Sandbox.write(repository.folder.resolve(".git/MERGE_HEAD"), repository.git("rev-parse", "HEAD"));
        assertThat(repository.rekal("thaw", id, "--yes").err()).contains("merge is under way");
        repository.rekal("thaw", id, "--worktree", "../beside").succeeded();
        assertThat(repository.root.resolve("beside/src/Retry.java")).hasContent(RETRY);
        assertThat(repository.git("-C", "../beside", "status", "--short")).isEqualTo("?? Retry.java\n?? src/");
    }

    @Test
    void jsonNamesTheUndoAndWhatWasSkipped() {
        timeline.type("notes.txt", "then");
        timeline.type("new.env", "then");
        String id = repository.json("freeze").text("id");
        timeline.type("notes.txt", "now");
        timeline.type(".git/info/exclude", "new.env\n");

        Json thawed = repository.json("thaw", id, "--yes");
        assertThat(thawed.get("skipped").texts()).containsExactly("new.env");

        repository.rekal("thaw", thawed.text("undo"), "--yes").succeeded();
        assertThat(repository.folder.resolve("notes.txt")).hasContent("now");
    }
}
