package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class AsOfTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void asOfGivesWhatWasKnownThen() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY).assistant("Backoff with jitter.");
        String first = timeline.commit("Retry");
        repository.checkpoint();
        timeline.writes(timeline.next(session).human("Now the zeppelin cache"), "Cache.java", CACHE);
        String second = timeline.commit("Cache");
        repository.checkpoint();

        assertThat(repository.found("zeppelin", "--as-of", first)).isEmpty();
        assertThat(repository.found("zeppelin", "--as-of", "HEAD")).containsExactly(session.id);
        assertThat(repository.json("search", "jitter", "--as-of", first).toString())
                .contains(first)
                .doesNotContain(second, "zeppelin", "Cache.java");
        assertThat(repository.json("show", session.id, "--as-of", first).toString())
                .contains("Retry.java", "\"turn_count\":2")
                .doesNotContain("zeppelin", "Cache.java");
        assertThat(repository
                        .json("show", session.id, "--as-of", first)
                        .get("turns")
                        .items())
                .hasSize(2);
        assertThat(repository.rekal("show", session.id, "--as-of", "2026-01-01").exitCode())
                .isEqualTo(1);
        assertThat(repository.json("log", "--as-of", first).toString())
                .contains(first)
                .doesNotContain(second);
        assertThat(repository.rekal("log", "--as-of", "soon").err()).contains("neither a commit nor a time");
        String checkpoint = repository
                .rows("SELECT id FROM checkpoints WHERE git_sha = '" + second + "'")
                .getFirst();
        assertThat(repository.rekal("diff", first, checkpoint).succeeded().out())
                .contains("zeppelin", "+++ b/Cache.java")
                .doesNotContain("jitter");
    }
}
