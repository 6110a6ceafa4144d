package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Agent;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Resources;
import rekal.engine.Scenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.transcripts.Fixtures;

/** What becomes of a stored session when its reader has learnt more. Here a transcript gains what the earlier reader did not see. */
class NewerReadersTest extends Scenario {
    private static final String PI = """
            {'type':'session','id':'p','cwd':'$ROOT'}
            {'type':'message','timestamp':'2026-03-01T00:00:01Z','message':{'role':'user','content':'Cap the delay'}}
            {'type':'message','timestamp':'2026-03-01T00:00:02Z','message':{'role':'assistant','content':[\
            {'type':'toolCall','id':'c','name':'bash','arguments':{'command':'make'}}]}}
            {'type':'message','timestamp':'2026-03-01T00:00:03Z','message':{'role':'toolResult','toolCallId':'c','content':'error: no rule'}}
            {'type':'message','timestamp':'2026-03-01T00:00:04Z','message':{'role':'user','content':'Ask the walrus'}}
            """;

    private void capturePi(String records) {
        new Fixtures(repository).write(".pi/agent/sessions/x/1_p.jsonl", records);
        readAgain();
    }

    private void readAgain() {
        repository.tamper("UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')");
        SafeFiles.delete(repository.store().resolve("seen"));
        repository.checkpoint();
    }

    @Test
    void theReadersVersionIsRaisedWithTheKindsThatTheyRead() {
        capturePi(PI);
        String kinds = Resources.text(Agent.class, "/META-INF/rekal/kind-tables")
                .lines()
                .flatMap(NewerReadersTest::kindsRead)
                .sorted()
                .collect(Collectors.joining("\n"));

        assertThat(repository.texts("SELECT regexp_extract(cursor, '\"readers\":(\\d+)', 1) FROM checkpoint_state"))
                .map(version -> version + " " + Hashes.key(kinds))
                .as(
                        "the version and a hash of the kinds. If a reader has learnt one since the last release,"
                                + " raise TranscriptReading.READERS_VERSION, or what it missed never comes back. Then write both here")
                .containsExactly("3 c3e98c19-c4ff-1abb-6363-3de506e8a74e");
    }

    private static Stream<String> kindsRead(String parser) {
        return Resources.text(Agent.class, "/" + parser.replace('.', '/') + ".tsv")
                .lines()
                .map(line -> List.of(line.split("\t")))
                .filter(row -> List.of("read", "edit", "patch").contains(row.getFirst()))
                .flatMap(row -> Stream.of(row.get(1).split(" ")))
                .map(kind -> parser + " " + kind);
    }

    @Test
    void aCallThatWasStoredAsASuccessGetsItsFailureOnce() {
        capturePi(PI);
        String failed = PI.replace("'toolCallId':'c'", "'toolCallId':'c','isError':true");
        capturePi(failed);
        capturePi(failed + "\n");

        assertThat(repository.rows("SELECT outcome, error FROM tool_calls")).containsExactly("error|error: no rule");
        assertThat(repository.rows("FROM result_records")).hasSize(2);
        assertValid(repository);
    }

    @Test
    void aForgottenCallGetsNoError() {
        capturePi(PI);
        forget(repository, new Unwanted.Session("p", 0));
        capturePi(PI.replace("'toolCallId':'c'", "'toolCallId':'c','isError':true"));

        assertThat(repository.everythingStored()).doesNotContain("no rule");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTitleIsRegainedOnlyIfNoTurnWasLost(boolean lost) {
        capturePi(PI);
        if (lost) {
            forget(repository, new Unwanted.Session("p", 1));
        }
        capturePi(PI + "{'type':'session_info','name':'The walrus'}\n");

        assertThat(repository.rows("SELECT title FROM sessions"))
                .containsExactly(lost ? "Cap the delay" : "The walrus");
    }

    @Test
    void aSessionThatTurnsOutToBeASubagentsGoesOnAsItWasStored() {
        Fixtures fixtures = new Fixtures(repository);
        String prompt = "{'kind':'Prompt','data':{'message_id':'%1$s','content':[{'kind':'text','data':'%1$s'}]}}\n";
        fixtures.write(".kiro/sessions/cli/sub.json", "{'cwd':'$ROOT'}");
        Path log = fixtures.write(".kiro/sessions/cli/sub.jsonl", prompt.formatted("Look"));
        repository.checkpoint();
        fixtures.write(
                ".kiro/sessions/cli/sub.json",
                "{'cwd':'$ROOT','session_created_reason':'subagent','parent_session_id':'lead'}");
        fixtures.append(log, prompt.formatted("Again"));
        readAgain();

        assertThat(repository.rows("SELECT native_id FROM sessions")).containsExactly("sub");
        assertThat(repository.rows("SELECT content FROM turns ORDER BY turn_index"))
                .containsExactly("Look", "Again");
    }
}
