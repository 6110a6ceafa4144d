package rekal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class ClaudeCodeTest extends InRepository {
    private static Map<String, Object> text(String text) {
        return object("type", "text", "text", text);
    }

    @Test
    void keepsWhatWasTypedAndDropsWhatWasInjected() {
        repository
                .claude()
                .human("Caveat: ignore the messages below", "isMeta", true)
                .human("<command-name>/clear</command-name>\n<command-args></command-args>")
                .human("<local-command-stdout>Cleared</local-command-stdout>")
                .human(
                        "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the retry code</command-args>")
                .human(List.of(
                        text("<ide_opened_file>a.txt</ide_opened_file>"),
                        object("type", "image"),
                        text("fix it <system-reminder>hidden</system-reminder>")))
                .human("<bash-input>ls</bash-input>")
                .human("<bash-stdout>a.txt</bash-stdout>")
                .human("<task-notification>done</task-notification>")
                .human("a note", "origin", object("kind", "peer"))
                .human("wake up", "promptSource", "system")
                .human(List.of(text("[Request interrupted by user]")))
                .response("msg_1", 1, object("type", "thinking", "thinking", "private"))
                .record(
                        "assistant",
                        object(
                                "message",
                                object("model", "<synthetic>", "content", List.of(text("No response requested.")))))
                .record("progress", object("data", object("message", object("content", "nested"))))
                .human("<command-line> and <command-name>?")
                .human("This session is being continued", "isCompactSummary", true);

        assertThat(repository.capturedTurns())
                .containsExactly(
                        "human|/review the retry code",
                        "human|fix it",
                        "human|!ls",
                        "human|<command-line> and <command-name>?",
                        "summary|This session is being continued");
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
    void textTypedMidTurnIsOneTurnWhicheverWayItArrives() {
        ClaudeTranscript session = repository
                .claude()
                .human("start")
                .queuedCommand("attachment only", "prompt")
                .queuedCommand("a machine's", "task-notification")
                .queue("enqueue", "removed only")
                .queue("remove", null)
                .assistant("a")
                .queue("enqueue", "removed and attached")
                .queue("remove", null)
                .queuedCommand("removed and attached", "prompt")
                .assistant("b")
                .queue("enqueue", "<task-notification>x</task-notification>")
                .queue("enqueue", "behind a notification")
                .queue("remove", null)
                .queue("remove", null)
                .queue("enqueue", "dequeued")
                .assistant("c")
                .queue("dequeue", null)
                .human("dequeued")
                .queue("enqueue", "taken back")
                .queue("popAll", "taken back")
                .queue("enqueue", "yes")
                .queue("remove", null)
                .assistant("d")
                .human("yes");
        List<String> expected = List.of(
                "human|start",
                "human|attachment only",
                "human|removed only",
                "assistant|a",
                "human|removed and attached",
                "assistant|b",
                "human|behind a notification",
                "assistant|c",
                "human|dequeued",
                "human|yes",
                "assistant|d",
                "human|yes");

        assertThat(repository.capturedTurns()).isEqualTo(expected);
        session.copy();
        assertThat(repository.capturedTurns()).isEqualTo(expected);
    }

    @Test
    void keepsRefusalReasonsAndAnswers() {
        ClaudeTranscript session = repository.claude();
        session.result(
                session.call("Edit", "file_path", "a.txt", "old_string", "x", "new_string", "y"),
                "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nkeep x",
                true);
        session.result(
                session.call("AskUserQuestion", "questions", List.of(object("question", "Which store?"))),
                "answered",
                false,
                "toolUseResult",
                object("answers", object("Which store?", "SQLite")));
        session.result(session.call("Bash", "command", "cat log"), "\nExit code 1\nthe user said: not really", true);

        assertThat(repository.capturedTurns())
                .containsExactly("human|keep x", "assistant|Which store?", "human|SQLite");
        assertThat(repository.rows("SELECT tool, path, outcome, error FROM tool_calls ORDER BY call_order"))
                .containsExactly(
                        "Edit|a.txt|refused|null", "AskUserQuestion|null|ok|null", "Bash|null|error|Exit code 1");
        assertThat(repository.found("--file", "a.txt")).isEmpty();
    }

    @Test
    void keepsAPlanOnceAndAlsoWhenItIsHandedOver() {
        String plan = "# Plan: Use a queue\n\nSteps";
        ClaudeTranscript session = repository.claude().edit(repository.home.resolve(".claude/plans/a.md"), plan);
        session.result(
                session.call("ExitPlanMode", "plan", plan), "approved", false, "toolUseResult", object("plan", plan));
        repository
                .claude()
                .human("Implement the following plan:\n\n" + plan
                        + "\n\nIf you need specific details from before exiting plan mode, read on");

        assertThat(repository.capturedTurns()).containsExactly("plan|" + plan, "plan|" + plan);
        assertThat(repository.rows("SELECT title FROM sessions")).containsOnly("Use a queue");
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
    void readsSubagentsInAllThreeLayouts() {
        ClaudeTranscript parent = repository.claude().human("delegate");
        parent.human("task one", "isSidechain", true, "parentUuid", null);
        String one = parent.last;
        parent.human("task two", "isSidechain", true, "parentUuid", null);
        parent.record(
                "assistant",
                object("message", object("content", List.of(text("pelican")))),
                "isSidechain",
                true,
                "parentUuid",
                one);
        parent.subagent("beside", "").human("task three").assistant("walrus");
        parent.subagent("warm", "").human("Warmup").assistant("ready");
        parent.subagent("lone", "").assistant("ready");
        parent.subagent("nested", parent.id + "/subagents/workflows/run1")
                .human("task four")
                .edit(repository.folder.resolve("b.txt"), "b");
        parent.subagent("acompact-1").human("summarise").assistant("summary");
        repository.checkpoint();

        assertThat(
                        repository.rows(
                                "SELECT s.actor_type, p.native_id, string_agg(role || ' ' || content, ', ' ORDER BY turn_index)"
                                        + " FROM sessions s JOIN sessions p ON p.id = s.parent_session_id JOIN turns ON session_id = s.id GROUP BY s.id, 1, 2"))
                .containsExactlyInAnyOrder(Stream.of(
                                "assistant task one, assistant pelican",
                                "assistant task two",
                                "assistant task three, assistant walrus",
                                "assistant task four")
                        .map(turns -> "agent|" + parent.id + "|" + turns)
                        .toArray(String[]::new));
        assertThat(repository.found("walrus")).containsExactly(parent.id);
        assertThat(repository.found("walrus", "--actor", "agent")).containsExactly("beside");
        assertThat(repository.found("--file", "b.txt")).containsExactly(parent.id);
    }

    @Test
    void aCommitWhoseEditsAreASubagentsFindsTheParent() {
        ClaudeTranscript parent = repository.claude().human("delegate");
        repository.checkpoint();
        parent.subagent("a1").human("write it").edit(repository.folder.resolve("a.txt"), "what the subagent wrote");

        assertThat(repository.found("--commit", repository.commitText("a.txt", "what the subagent wrote")))
                .containsExactly(parent.id);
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
    void anOriginalRestoredAfterItsCopyKeepsItsTurns() throws Exception {
        ClaudeTranscript original = repository.claude().human("old").assistant("answer");
        original.copy().human("new");
        String content = Sandbox.read(original.file);
        Files.delete(original.file);
        Thread.sleep(20);
        Sandbox.write(original.file, content);

        assertThat(repository.checkpoint()).contains("2 session(s)");
    }

    @Test
    void aRewindMarksTheAbandonedBranchAndKeepsIt() {
        ClaudeTranscript session = repository.claude().human("start").assistant("ok");
        String fork = session.last;
        session.human("try A").assistant("did A");
        repository.checkpoint();
        session.last = fork;
        session.human("try B").assistant("did B");
        repository.checkpoint();

        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned ORDER BY turn_index"))
                .containsExactly("try A", "did A");
        assertThat(repository.rows("SELECT count(*) FROM turns")).containsExactly("6");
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
                        .json("search", "walrus retracted")
                        .get("results")
                        .items()
                        .getFirst()
                        .get("passages")
                        .items())
                .map(passage -> passage.text("snippet"))
                .containsExactlyInAnyOrder("first walrus", "retracted");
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
    void aHeadlessRunIsAnAgents() {
        repository.claude().human("run", "entrypoint", "sdk-cli");
        repository.checkpoint();

        assertThat(repository.rows("SELECT actor_type, user_email, branch FROM sessions"))
                .containsExactly("agent|dev@example.com|main");
    }

    @Test
    void theFilterOfKeysLetsNoCopyInAfterTheLedgerIsSwapped() throws Exception {
        Path ledger = repository.store().resolve("data.db");
        Path keys = repository.store().resolve("keys");
        byte[] empty = Files.readAllBytes(ledger);
        List<byte[]> filters = new ArrayList<>();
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
            filters.add(Files.readAllBytes(keys));
        }

        for (byte[] filter : filters) {
            Files.write(keys, filter);
            session.copy().human("In a copy");
            repository.checkpoint();
        }
        assertThat(repository.rows("SELECT count(*) AS n FROM turns")).containsExactly("603");
    }
}
