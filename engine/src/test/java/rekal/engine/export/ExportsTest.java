package rekal.engine.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.engine.Scenario;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class ExportsTest extends Scenario {
    private ClaudeTranscript session;

    @BeforeEach
    void work() {
        session = agentWrites("Retry.java", Timeline.RETRY)
                .assistant("Backoff with jitter, \0 ünïcode 😀\u2028.\n```\nopen fence")
                .shell("git commit -m Retry", "[main 1234567] Retry");
        commit("Retry");
        repository.checkpoint();
        writes(next(session).human("Now the cache, please"), "Cache.java", Timeline.CACHE);
        next(session).subagent("a1").human("Look around");
        commit("Cache");
    }

    @Test
    void markdownTellsASessionOrWhatLedToCommits() {
        assertThat(markdown(repository, session.id).orElseThrow())
                .startsWith("## Please write")
                .contains("> open fence", "Now the cache");
        assertThat(markdown(repository, "HEAD").orElseThrow())
                .contains("**human** (turn 2)")
                .doesNotContain("jitter", "Retry.java");
        assertThat(markdown(repository, "HEAD~2..HEAD").orElseThrow()).contains("jitter", "Now the cache");
        assertThat(markdown(repository, "HEAD~2")).isEmpty();
    }

    @Test
    void parquetIsPartitionedAndReplacesOnlyItsOwnRepository() {
        for (String name : List.of("app", "other", "app")) {
            repository.read(view -> new Exports(view).parquet(repository.root.resolve("lake"), name));
        }
        assertThat(repository.root.resolve("lake/turns/repository=app/month=2026-02"))
                .isNotEmptyDirectory();
        repository.tamper("CREATE TABLE lake AS FROM read_parquet('" + repository.root
                + "/lake/turns/*/*/*.parquet', hive_partitioning = true)");
        assertThat(repository.rows("SELECT repository, count(*) FROM lake GROUP BY 1 ORDER BY 1"))
                .containsExactly("app|4", "other|4");
    }
}
