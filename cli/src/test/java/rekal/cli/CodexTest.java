package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.session.Hashes;
import rekal.testkit.CodexRollout;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

class CodexTest extends InRepository {
    private static final String PATCH =
            "*** Begin Patch\n*** Update File: a.txt\n*** Move to: b.txt\n@@\n-x\n+y\n*** Add File: c.txt\n+z\n*** End Patch";

    @Test
    void keepsEachMessageOnceWithoutTheInjectedOnes() {
        repository
                .codex()
                .meta()
                .turn()
                .message("developer", "rules")
                .message("user", "# AGENTS.md instructions for /r")
                .message("user", "<environment_context></environment_context>")
                .exchange("yes", "ok")
                .turn()
                .exchange("yes", "ok")
                .message("assistant", "ok")
                .message("user", "<turn_aborted>x</turn_aborted>")
                .turn()
                .message("user", "# Context from my IDE\n## My request for Codex:\nplan it")
                .event(
                        "item_completed",
                        "item",
                        object("type", "UserMessage", "content", List.of(object("text", "plan it"))))
                .message("assistant", "Here:\n<proposed_plan>\n# Steps\n</proposed_plan>")
                .line(
                        "compacted",
                        object(
                                "message",
                                "",
                                "replacement_history",
                                List.of(object("type", "message", "role", "user", "content", "yes"))));

        assertThat(repository.capturedTurns())
                .containsExactly(
                        "human|yes",
                        "assistant|ok",
                        "human|yes",
                        "assistant|ok",
                        "assistant|ok",
                        "human|plan it",
                        "assistant|Here:",
                        "plan|# Steps");
    }

    @Test
    void readsTheOldLayout() {
        CodexRollout rollout = repository.codex();
        Stream.of(
                        object(
                                "id",
                                rollout.id,
                                "timestamp",
                                "2025-06-01T10:00:00.000Z",
                                "git",
                                object("branch", "old")),
                        object("record_type", "state"),
                        bare("user", "<environment_context><cwd>" + repository.folder + "</cwd></environment_context>"),
                        bare("user", "again"),
                        bare("assistant", "done"),
                        bare("user", "again"))
                .forEach(record -> Sandbox.append(rollout.file, Jsons.write(record) + "\n"));

        assertThat(repository.capturedTurns()).containsExactly("human|again", "assistant|done", "human|again");
        assertThat(repository.rows("SELECT native_id, branch, started_at FROM sessions"))
                .containsExactly(rollout.id + "|old|2025-06-01T10:00:00.000Z");
    }

    private static Map<String, Object> bare(String role, String text) {
        return object("type", "message", "role", role, "content", List.of(object("text", text)));
    }

    @Test
    void readsEveryFormOfPatchAndCommand() {
        repository
                .codex()
                .meta()
                .turn()
                .custom("apply_patch", PATCH, "Success.")
                .function(
                        "shell",
                        object("command", List.of("apply_patch", PATCH.replace(".txt", ".md")), "workdir", "docs"),
                        "apply_patch verification failed: no a.md")
                .function(
                        "shell_command",
                        object(
                                "command",
                                "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: d.txt\n*** End Patch\nEOF\nmake"),
                        "patch rejected by user")
                .function(
                        "shell",
                        object("command", List.of("bash", "-lc", "false")),
                        "{\"output\":\"cannot start\\nmore\",\"metadata\":{\"exit_code\":1}}")
                .function(
                        "exec_command",
                        object("cmd", "git commit -m Fix"),
                        "Process exited with code 0\nOutput:\n[main 1a2b3c4] Fix")
                .custom("exec", "await tools.exec_command({cmd:\"echo \\\"hi\\\"\",\"workdir\":\"/x\"})", "hi");
        repository.checkpoint();

        assertThat(repository.rows("SELECT coalesce(path, cmd_prefix), outcome FROM tool_calls ORDER BY call_order"))
                .containsExactly(
                        "a.txt|ok",
                        "b.txt|ok",
                        "c.txt|ok",
                        "docs/a.md|error",
                        "docs/b.md|error",
                        "docs/c.md|error",
                        "d.txt|refused",
                        "make|refused",
                        "false|error",
                        "git commit -m Fix|ok",
                        "echo \"hi\"|ok");
        assertThat(repository.rows("SELECT path, line_hash FROM written_lines WHERE outcome = 'ok'"))
                .containsExactlyInAnyOrder("b.txt|" + Hashes.line("y"), "c.txt|" + Hashes.line("z"));
        assertThat(repository.rows("SELECT error FROM tool_calls WHERE cmd_prefix = 'false'"))
                .containsExactly("cannot start");
        assertThat(repository.rows("SELECT printed_hash, subject FROM session_commits"))
                .containsExactly("1a2b3c4|Fix");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aForkOrSubagentThatReplaysItsParentAddsOnlyItsOwn(boolean turnIds) {
        UnaryOperator<CodexRollout> turn = rollout -> turnIds ? rollout.turn() : rollout;
        CodexRollout parent = turn.apply(repository.codex().meta())
                .exchange("question", "answer")
                .custom("apply_patch", PATCH, "Success.")
                .tokens(100, 40, 7);
        CodexRollout fork = turn.apply(
                        repository.codex().meta("forked_from_id", parent.id).replay(parent))
                .exchange("other way", "answer")
                .tokens(10, 0, 1);
        CodexRollout child = turn.apply(repository
                        .codex()
                        .meta(
                                "source",
                                object("subagent", object("thread_spawn", object("parent_thread_id", parent.id))))
                        .replay(parent))
                .exchange("count", "eleven")
                .tokens(20, 0, 2);
        repository.checkpoint();

        assertThat(repository.rows(
                        "SELECT native_id, role, content FROM turns JOIN sessions s ON s.id = session_id ORDER BY ts"))
                .containsExactly(
                        parent.id + "|human|question",
                        parent.id + "|assistant|answer",
                        fork.id + "|human|other way",
                        fork.id + "|assistant|answer",
                        child.id + "|assistant|count",
                        child.id + "|assistant|eleven");
        assertThat(
                        repository.rows(
                                "SELECT sum(input_tokens), sum(cache_read_tokens), sum(output_tokens), (SELECT count(*) FROM tool_calls) FROM token_usage"))
                .containsExactly("90|40|10|3");
        assertThat(repository.found("eleven")).containsExactly(parent.id);
    }

    @Test
    void compressingArchivingAndResumingAddAndLoseNothing() throws IOException {
        CodexRollout rollout = repository.codex().meta().turn().exchange("one", "two");
        repository.checkpoint();
        rollout.turn().exchange("three", "four");
        byte[] plain = Files.readAllBytes(rollout.file);
        Files.delete(rollout.file);
        Sandbox.write(
                repository.home.resolve(".codex/archived_sessions/" + rollout.file.getFileName() + ".zst"),
                Zstd.compress(plain));
        assertThat(repository.capturedTurns()).hasSize(4);

        Sandbox.write(rollout.file, plain);
        assertThat(repository.checkpoint()).isEmpty();
        rollout.turn().exchange("five", "six");
        assertThat(repository.capturedTurns()).hasSize(6);
        assertThat(repository.rows("SELECT count(*) FROM sessions")).containsExactly("1");
    }

    @Test
    void aRollbackMarksItsTurns() {
        repository
                .codex()
                .meta("source", "exec")
                .turn()
                .exchange("keep", "kept")
                .turn()
                .exchange("drop", "dropped")
                .event("thread_rolled_back", "num_turns", 1)
                .turn()
                .exchange("next", "done");
        repository.checkpoint();

        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned ORDER BY turn_index"))
                .containsExactly("drop", "dropped");
        assertThat(repository.rows("SELECT actor_type FROM sessions")).containsExactly("agent");
    }
}
