package rekal.engine.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.session.Hashes;
import rekal.engine.InEngineRepository;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.GeminiFiles;

/** What a capture adds to a reader's events, or takes from them, and how the result is found. */
class StoredSessionsTest extends InEngineRepository {
    /** The native ids of the sessions that a search with filters finds. Any of the filters may be null. */
    private List<String> found(String query, String file, String commit, String actor) {
        Filters filters = new Filters(file, commit, null, actor, null, null, null, null, null, null);
        return repository
                .search(new SearchRequest(query, Mode.HYBRID, SearchRequest.DEFAULT_LIMIT, filters))
                .hits()
                .stream()
                .map(hit -> hit.session().nativeId())
                .toList();
    }

    @Test
    void oddCharactersStayInOneSearchableTurn() {
        ClaudeTranscript session = repository
                .claude()
                .human("first\u2028second")
                .human("HALF pelican")
                .human("NUL\u0000walrus")
                .human("BYTE heron");
        byte[] bytes = Sandbox.read(session.file).replace("HALF", "\\ud83d").getBytes(UTF_8);
        bytes[new String(bytes, ISO_8859_1).indexOf("BYTE")] = (byte) 0xFF;
        Sandbox.write(session.file, bytes);

        assertThat(repository.capturedTurns())
                .containsExactly(
                        "human|first\u2028second",
                        "human|\uFFFD pelican",
                        "human|NUL\u0000walrus",
                        "human|\uFFFDYTE heron");
        List.of("pelican", "walrus", "heron")
                .forEach(word -> assertThat(repository.found(word)).containsExactly(session.id));
    }

    @Test
    void aTitleIsTheUsersElseTheAgentsElseTheFirstRequest() {
        ClaudeTranscript session =
                repository.claude().human("hi").human("why is the build slow?").assistant("caching");
        assertThat(capturedTitle()).isEqualTo("why is the build slow?");
        repository.claude().line(object("type", "summary", "summary", "Slow build", "leafUuid", session.last));
        assertThat(capturedTitle()).isEqualTo("Slow build");
        session.line(object("type", "custom-title", "customTitle", "Pelican"))
                .line(object("type", "ai-title", "aiTitle", "Generated"));
        assertThat(capturedTitle()).isEqualTo("Pelican");
        assertThat(repository.found("pelican")).containsExactly(session.id);
    }

    private String capturedTitle() {
        repository.checkpoint();
        return String.join(",", repository.rows("SELECT title FROM sessions"));
    }

    @Test
    void aPlansHeadingIsATitleAndSoIsANameThatChangesOutsideTheTranscript() throws IOException {
        repository.claude().human("Implement the following plan:\n\n# Plan: Use a queue\n\nSteps");
        CodexRollout rollout = repository.codex().meta().turn().exchange("Add up the rows.", "Done.");
        Files.setLastModifiedTime(rollout.file, FileTime.fromMillis(0));
        repository.checkpoint();
        new Fixtures(repository)
                .write(".codex/session_index.jsonl", "{'id':'" + rollout.id + "','thread_name':'Totals'}\n");
        repository.checkpoint();

        assertThat(repository.rows("SELECT title FROM sessions ORDER BY source"))
                .containsExactly("Use a queue", "Totals");
    }

    @Test
    void aSubagentsWorkFindsItsParentAndARefusedEditFindsNothing() {
        ClaudeTranscript parent = repository.claude().human("delegate");
        parent.result(parent.call("Edit", "file_path", "refused.txt"), "The user doesn't want to proceed.", true);
        CodexRollout thread = repository.codex().meta().turn().exchange("question", "answer");
        repository.checkpoint();
        parent.subagent("a1")
                .human("write it")
                .assistant("walrus")
                .edit(repository.folder.resolve("a.txt"), "what the subagent wrote");
        Object source = object("subagent", object("thread_spawn", object("parent_thread_id", thread.id)));
        repository.codex().meta("source", source).replay(thread).turn().exchange("count", "eleven");
        String commit = repository.commitText("a.txt", "what the subagent wrote");

        assertThat(repository.rows("""
                SELECT s.actor_type, p.native_id, count(*) FROM sessions s JOIN sessions p ON p.id = s.parent_session_id
                JOIN turns ON session_id = s.id GROUP BY 1, 2
                """))
                .containsExactlyInAnyOrder("agent|" + parent.id + "|2", "agent|" + thread.id + "|2");
        assertThat(repository.found("walrus")).containsExactly(parent.id);
        assertThat(repository.found("eleven")).containsExactly(thread.id);
        assertThat(found("walrus", null, null, "agent")).containsExactly("a1");
        assertThat(found("", "a.txt", null, null)).containsExactly(parent.id);
        assertThat(found("", null, commit, null)).containsExactly(parent.id);
        assertThat(found("", "refused.txt", null, null)).isEmpty();
    }

    @Test
    void aCommitMadeMidTurnGetsItsResultAndClosingTextLater() {
        ClaudeTranscript session = repository.claude().human("commit it");
        String call = session.call("Bash", "command", "git commit -m \"$(cat <<'EOF'\nAdd a\n\nBody\nEOF\n)\"");
        String sha = repository.commit("a.txt");
        assertThat(repository.rows("SELECT outcome FROM tool_calls")).containsExactly("null");
        session.result(call, "[main (root-commit) " + sha.substring(0, 7) + "] Add a\n 1 file changed", false)
                .assistant("Committed.")
                .shell("git commit -qam 'Quiet one' && git status", "clean")
                .shell("cat notes", "[main 1234567] Not a commit");

        assertThat(repository.capturedTurns()).containsExactly("human|commit it", "assistant|Committed.");
        assertThat(repository.rows("SELECT outcome, turn_index FROM tool_calls WHERE call_order = 0"))
                .containsExactly("ok|0");
        assertThat(repository.rows("SELECT printed_hash, subject FROM session_commits ORDER BY ts"))
                .containsExactly(sha.substring(0, 7) + "|Add a", "null|Quiet one");
    }

    @Test
    void keepsAHashOfEachAddedLineButNoFileBody() {
        ClaudeTranscript session = repository.claude();
        String path = repository.folder.resolve("src/A.java").toString();
        session.call(
                "Edit",
                "file_path",
                path,
                "old_string",
                "kept();",
                "new_string",
                "kept();\n  added( 1 );\n\npassword = \"hunter2\"");
        session.result(
                session.call("Edit", "file_path", path, "old_string", "a", "new_string", "b"),
                "ok",
                false,
                "toolUseResult",
                object("structuredPatch", List.of(object("lines", List.of(" context", "-whole(a);", "+whole(b);")))));
        repository.checkpoint();

        assertThat(repository.rows("SELECT path, line_hash FROM written_lines"))
                .containsExactlyInAnyOrder(
                        "src/A.java|" + Hashes.line("added(1);"), "src/A.java|" + Hashes.line("whole(b);"));
        assertThat(repository.everythingStored()).doesNotContain("added(", "whole(", "hunter2");
    }

    @Test
    void aHeadlessRunIsAnAgentsAndABranchThatIsNotRecordedIsTheOneAtCapture() {
        repository.git("switch", "--quiet", "--create", "topic");
        repository.claude().human("run", "entrypoint", "sdk-cli");
        Fixtures fixtures = new Fixtures(repository);
        GeminiFiles.log(fixtures);
        fixtures.openCode();
        repository.checkpoint();

        assertThat(repository.rows("SELECT source, actor_type, user_email, branch FROM sessions ORDER BY 1"))
                .containsExactly(
                        "claude-code|agent|dev@example.com|main",
                        "gemini-cli|agent|dev@example.com|topic",
                        "opencode|human|dev@example.com|topic");
    }
}
