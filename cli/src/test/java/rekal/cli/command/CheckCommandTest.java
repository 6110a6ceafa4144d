package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.cli.McpClient;
import rekal.testkit.Timeline;

class CheckCommandTest extends InRepository {
    private static final String REASON =
            "The LIFETIME of an entry is 30 seconds, because a suspension must take effect on every server quickly.";

    private Timeline work;
    private String commit;

    @BeforeEach
    void explainTheCache() {
        work = new Timeline(repository);
        work.next(work.agentWrites("Cache.java", CACHE)).assistant(REASON);
        commit = work.commit("Cache accounts");
        repository.checkpoint();
    }

    @Test
    void aCleanDiffIsOneLineAndAFindingFailsOnlyOnRequest() {
        work.type("Cache.java", CACHE + "class More {}\n");
        assertThat(repository.rekal("check", "--exit-code").succeeded().out())
                .isEqualTo("Nothing on record speaks against this change (1 file).\n");

        work.type("Cache.java", CACHE.replace("(30)", "(600)"));

        assertThat(repository.rekal("check").succeeded().out())
                .containsSubsequence(
                        "Cache.java:2: undoes: " + commit.substring(0, 7),
                        "ofSeconds(30)",
                        "assistant: " + REASON,
                        "rekal show ",
                        "2026-02-01");
        assertThat(repository.rekal("check", "--exit-code").exitCode()).isOne();
    }

    @Test
    void programsAndAgentsGetTheSameFinding() {
        work.type("Cache.java", CACHE.replace("(30)", "(600)"));

        Json finding = repository.json("check").get("findings").items().getFirst();
        Json answer = McpClient.ask(
                        repository, "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'check'}}")
                .getFirst();

        assertThat(finding.fields())
                .containsOnlyKeys(
                        "kind",
                        "path",
                        "line",
                        "code",
                        "commit",
                        "text",
                        "source",
                        "author",
                        "ts",
                        "session_id",
                        "turn");
        assertThat(List.of(finding.text("kind"), finding.text("path"), finding.text("commit"), finding.text("text")))
                .containsExactly("undoes", "Cache.java", commit, REASON);
        assertThat(finding.number("line")).isEqualTo(2);
        assertThat(answer.get("result").get("content").items().getFirst().text("text"))
                .containsSubsequence("<rekal-record>", "undoes", REASON);
    }
}
