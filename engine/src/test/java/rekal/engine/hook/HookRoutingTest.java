package rekal.engine.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.Store;
import rekal.engine.InEngineRepository;
import rekal.engine.checkpoint.CommitQueue;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** A hook is answered wherever its agent has gone, whichever agent ran it, and with no worker. */
class HookRoutingTest extends InEngineRepository {
    private static final String LINE = "    static final Duration LIFETIME = Duration.ofSeconds(30);";

    private static final String REASON =
            "The LIFETIME duration of an AccountCache entry is 30 seconds, because a suspension must take effect on every server quickly.";

    private static final String ERROR = "src/loader.py:12: error: the ledger schema is missing column tenant_id";

    private static final String CAUSE =
            "The check fails because the schema lacks the tenant_id column, which the loader reads before every migration.";

    private static final Map<String, String> CHECK = Map.of("command", "make check");

    private Timeline work;

    @BeforeEach
    void allowAnyTime() {
        work = new Timeline(repository);
        repository.variables.put("REKAL_HOOK_SECONDS", "600");
    }

    private void explainAndMend() {
        ClaudeTranscript session =
                work.next(work.agentWrites("src/Cache.java", CACHE)).assistant(REASON);
        work.commit("Cache accounts");
        work.next(session)
                .human("Make the check pass")
                .failing("make check", ERROR)
                .assistant(CAUSE);
        work.writes(session, "schema.sql", "alter table accounts add column tenant_id;")
                .shell("make check", "ok");
        repository.checkpoint();
    }

    private void leaveWorkUnfinished(Path tree, String branch) {
        ClaudeTranscript session = repository.claude(tree);
        session.common.put("gitBranch", branch);
        session.time = Instant.now().minusSeconds(600);
        session.human("Add a cache to the account lookup")
                .edit(Sandbox.write(tree.resolve("Cache.java"), CACHE), CACHE)
                .assistant(REASON + "\n\nThe eviction of deleted accounts is not yet written, and needs a follow-up.");
        repository.checkpoint();
    }

    private String hook(String owner, Map<String, ?> event) {
        return repository
                .withEngine(engine -> new HookAnswers(engine).to(owner, JsonText.write(event)))
                .orElse("");
    }

    /** An event of a new session of Claude Code. */
    private String told(Path cwd, String name, Object... fields) {
        Map<String, Object> event = Json.object(fields);
        event.putAll(
                Map.of("session_id", UUID.randomUUID().toString(), "cwd", cwd.toString(), "hook_event_name", name));
        return hook("claude-code", event);
    }

    private String editing(Path cwd, Object file) {
        return told(
                cwd,
                "PreToolUse",
                "tool_name",
                "Edit",
                "tool_input",
                Map.of("file_path", file.toString(), "old_string", LINE, "new_string", ""));
    }

    private String failing(Path cwd) {
        return told(cwd, "PostToolUseFailure", "tool_name", "Bash", "tool_input", CHECK, "error", ERROR);
    }

    private Path addWorkTree(Path tree) {
        repository.git("worktree", "add", "--quiet", tree.toString());
        return tree;
    }

    private Store store() {
        return new Store(repository.store());
    }

    @Test
    void withNoWorkerAHookAnswersAndStartsOne() {
        leaveWorkUnfinished(repository.folder, "main");
        Path started = repository.root.resolve("started");
        repository.run("mkfifo", started.toString()).succeeded();
        Sandbox.script(repository.root.resolve("launcher"), "#!/bin/sh\necho \"$1\" >'" + started + "'\n");
        repository.init();

        assertThat(told(repository.folder, "SessionStart", "source", "startup")).contains("Goal: Add a cache");
        assertThat(repository.run("timeout", "60", "cat", started.toString()).out())
                .isEqualTo("worker\n");
    }

    @Test
    @Tag("long")
    void anEditGetsItsReasonInEveryWorktreeAndByEveryName() throws IOException {
        explainAndMend();
        Path main = repository.folder;
        Path beside = addWorkTree(repository.root.resolve("beside"));
        Path nested = addWorkTree(main.resolve(".claude/worktrees/nested"));
        Path link = Files.createSymbolicLink(repository.root.resolve("link"), nested);
        Path alias = Files.createSymbolicLink(main.resolve("Alias.java"), Path.of("src/Cache.java"));
        Path other = repository.newRepository(repository.root.resolve("other"));
        Path gone = repository.root.resolve("gone/deeper");

        for (Path tree : List.of(main, beside, nested, link)) {
            assertThat(editing(tree, tree.resolve("src/Cache.java"))).contains(REASON);
            assertThat(editing(tree.resolve("src"), "Cache.java")).contains(REASON);
        }
        for (Path cwd : List.of(main, nested, other, gone)) {
            assertThat(editing(cwd, beside.resolve("src/Cache.java"))).contains(REASON);
        }
        assertThat(editing(main, alias)).contains(REASON);
        assertThat(editing(other, Sandbox.write(other.resolve("src/Cache.java"), CACHE)))
                .isEmpty();
        assertThat(editing(gone, "src/Cache.java")).isEmpty();
        assertThat(List.of(failing(nested), failing(gone), failing(repository.home)))
                .allMatch(told -> told.contains(CAUSE));
        assertThat(failing(other)).isEmpty();
        repository.folder = beside;
        assertThat(editing(main, main.resolve("src/Cache.java"))).contains(REASON);
    }

    @Test
    @Tag("long")
    void aStartAndACaptureGoByTheWorktreeThatTheAgentIsIn() {
        repository.commit("a.txt");
        Path nested = addWorkTree(repository.folder.resolve(".claude/worktrees/nested"));
        leaveWorkUnfinished(nested, "nested");

        assertThat(told(repository.folder, "SessionStart", "source", "startup")).isEmpty();
        assertThat(told(nested, "SessionStart", "source", "clear")).contains("Goal: Add a cache");
        told(nested, "Stop");
        assertThat(new CommitQueue(store())
                        .takeCaptureRequest(repository.environment())
                        .folder())
                .isEqualTo(nested);
    }

    @Test
    void anAgentThatRunsTwoFilesOfHooksIsToldOnceUnderItsOwnName() {
        explainAndMend();
        Map<String, String> edit = Map.of("path", "src/Cache.java", "old_str", LINE, "new_str", "");
        Map<String, Object> chat = Json.object(
                "session_id", "chat",
                "timestamp", "2026-03-04T10:00:00.000Z",
                "transcript_path", "/storage/GitHub.copilot-chat/transcripts/chat.jsonl",
                "hook_event_name", "PreToolUse",
                "tool_name", "replace_string_in_file",
                "tool_input", Map.of("filePath", "src/Cache.java", "oldString", LINE, "newString", ""));
        Map<String, Object> cursor = Json.object(
                "conversation_id", "cursor",
                "cursor_version", "3.12.0",
                "hook_event_name", "postToolUseFailure",
                "tool_name", "Shell",
                "tool_input", CHECK,
                "error_message", ERROR);

        assertThat(hook(
                        "claude-code",
                        Map.of(
                                "session_id", "cli",
                                "timestamp", "2026-03-04T10:00:00.000Z",
                                "hook_event_name", "PreToolUse",
                                "tool_name", "Edit",
                                "tool_input", edit)))
                .contains("hookSpecificOutput", REASON);
        assertThat(hook("copilot-cli", Map.of("sessionId", "cli", "toolName", "edit", "toolArgs", edit)))
                .isEmpty();
        assertThat(hook(
                        "copilot-cli",
                        Map.of("sessionId", "cli", "toolName", "bash", "toolArgs", CHECK, "error", ERROR)))
                .startsWith("{\"additionalContext\"")
                .contains(CAUSE);
        assertThat(hook("claude-code", chat)).contains("hookSpecificOutput", REASON);
        chat.put("hook_event_name", "PostToolUse");
        assertThat(hook("copilot-cli", chat)).isEmpty();
        assertThat(hook("claude-code", cursor))
                .startsWith("{\"additional_context\"")
                .contains(CAUSE);
        assertThat(hook("cursor", cursor)).isEmpty();

        assertThat(new RecallLog(store()).history().fired()).containsOnlyKeys("copilot-cli", "copilot-chat", "cursor");
        assertThat(new CommitQueue(store()).isCaptureWanted()).isFalse();
    }

    @Test
    void anEventMayStartWithAByteOrderMark() {
        repository.withEngine(engine -> new HookAnswers(engine).to("cursor", "\uFEFF{\"hook_event_name\":\"stop\"}"));

        assertThat(new CommitQueue(store()).isCaptureWanted()).isTrue();
    }
}
