package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;

/** A record is stored once, however often and in however many files it is read. */
class RepeatedRecordsTest extends InEngineRepository {
    private static Map<String, Object> text(String text) {
        return object("type", "text", "text", text);
    }

    @Test
    void countsAResponsesTokensOnceAtTheirGreatest() {
        String response = "msg_01SharedByThreeLines";
        ClaudeTranscript session = repository
                .claude()
                .human("go")
                .response(response, 2, text("one"))
                .response(response, 2, text("two"));
        repository.checkpoint();
        session.response(response, 61, text("three"));
        session.subagent("a1").human("look").response(response, 61, text("three"));
        repository.checkpoint();

        assertThat(repository.rows("SELECT model, input_tokens, output_tokens, cache_read_tokens FROM token_usage"))
                .containsExactly("claude-test|4|61|100");
    }

    @Test
    void aCopiedSessionAddsOnlyItsOwnTurns() {
        ClaudeTranscript original = repository.claude().human("old").assistant("answer");
        ClaudeTranscript copy = original.copy().human("new");
        repository
                .claude()
                .record(
                        "user",
                        object("message", object("content", "answer")),
                        "forkedFrom",
                        object("messageUuid", original.last));
        repository.checkpoint();

        assertThat(repository.rows(
                        "SELECT native_id, content FROM turns JOIN sessions s ON s.id = session_id ORDER BY ts"))
                .containsExactly(original.id + "|old", original.id + "|answer", copy.id + "|new");
    }

    @Test
    void textThatWasQueuedIsNotStoredAgainFromACopy() {
        ClaudeTranscript session = repository
                .claude()
                .human("start")
                .queue("enqueue", "queued")
                .queue("remove", null)
                .queuedCommand("queued", "prompt");
        repository.checkpoint();
        session.copy();

        assertThat(repository.capturedTurns()).containsExactly("human|start", "human|queued");
    }

    @Test
    void anOriginalRestoredAfterItsCopyKeepsItsTurns() throws Exception {
        ClaudeTranscript original = repository.claude().human("old").assistant("answer");
        original.copy().human("new");
        String content = Sandbox.read(original.file);
        Files.delete(original.file);
        Thread.sleep(20);
        Sandbox.write(original.file, content);

        assertThat(repository.checkpoint().sessions()).isEqualTo(2);
    }

    @Test
    void aRewrittenFileLosesAndDoublesNothing() {
        ClaudeTranscript session = repository.claude().human("first pelican");
        String opening = Sandbox.read(session.file);
        session.assistant("retracted");
        repository.checkpoint();
        Sandbox.write(session.file, opening.replace("pelican", "walrus"));
        session.assistant("a longer replacement");

        assertThat(repository.capturedTurns())
                .containsExactly("human|first walrus", "assistant|retracted", "assistant|a longer replacement");
        assertThat(repository.found("walrus")).hasSize(1);
        assertThat(repository
                        .search(SearchRequest.of("walrus retracted"))
                        .hits()
                        .getFirst()
                        .passages())
                .map(SearchResult.Excerpt::snippet)
                .containsExactlyInAnyOrder("first walrus", "retracted");
    }

    @Test
    void aQuestionThatAnEarlierReleasePassedOverIsNotAppendedToALaterExchange() {
        CodexRollout rollout = repository
                .codex()
                .meta()
                .turn()
                .function("unknown_then", object("question", "Which store?"), "User responded: SQLite")
                .turn()
                .exchange("Next task.", "Done.");
        repository.checkpoint();

        Sandbox.write(rollout.file, Sandbox.read(rollout.file).replace("unknown_then", "request_user_input"));

        assertThat(repository.capturedTurns()).containsExactly("human|Next task.", "assistant|Done.");
    }

    @Test
    void noCopyGetsInAfterTheLedgerIsSwapped() throws Exception {
        Path ledger = repository.store().resolve("data.db");
        byte[] empty = Files.readAllBytes(ledger);
        ClaudeTranscript session = null;
        for (int round = 0; round < 2; round++) {
            Files.write(ledger, empty);
            SafeFiles.delete(repository.home.resolve(".claude"));
            session = repository.claude();
            for (int turn = 0; turn < 600; turn++) {
                session.human("Step " + turn);
            }
            repository.checkpoint();
            session.human("The last step");
            repository.checkpoint();
        }

        for (int copy = 0; copy < 2; copy++) {
            session.copy().human("In a copy");
            repository.checkpoint();
        }
        assertThat(repository.rows("SELECT count(*) AS n FROM turns")).containsExactly("603");
    }
}
