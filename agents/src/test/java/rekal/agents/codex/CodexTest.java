package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.reader.FileStamp;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;
import rekal.testkit.CodexRollout;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

class CodexTest extends ReaderTestCase {
    private static final String PATCH =
            "*** Begin Patch\n*** Update File: a.txt\n*** Move to: b.txt\n@@\n-x\n+y\n*** Add File: c.txt\n+z\n*** End Patch";

    @Test
    void aSummaryIsNotAlsoAnAnswer() {
        CodexRollout rollout =
                fixtures.codex().meta().turn().exchange("Go", "Done").turn();
        fixtures.append(rollout.file, """
                {'type':'response_item','metadata':{'compaction_output':true},'payload':{'type':'message','role':'assistant','content':[{'type':'output_text','text':'All is done.'}]}}
                {'type':'compacted','payload':{'message':'In short: All is done.'}}
                """);

        assertThat(read().turns()).containsExactly("human|Go", "assistant|Done", "summary|In short: All is done.");
    }

    @Test
    void whatIsToldOrAskedWhileTheWorkGoesOnIsKept() {
        List<Object> questions =
                List.of(object("title", "Which store?", "options", List.of("SQLite")), object("title", "By when?"));
        fixtures.codex()
                .meta()
                .turn()
                .message("user", "Go")
                .function("send_message_to_user_async", object("message", "The disk is full."), "{}")
                .function("request_user_input_async", object("questions", questions), "{}");

        assertThat(read().turns())
                .containsExactly(
                        "human|Go", "assistant|The disk is full.", "assistant|Which store?\n- SQLite\nBy when?");
    }

    @Test
    void keepsEachMessageOnceWithoutTheInjectedOnes() {
        fixtures.codex()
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

        assertThat(read().turns())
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
    void whatAClientAddsIsNotThePersons() {
        fixtures.codex()
                .meta()
                .turn()
                .message("user", "<current_time_reminder>noon</current_time_reminder>")
                .message(
                        "user",
                        "# Context from my IDE setup:\n\n## Active selection:\nx = 1\n\n## My request:\nTyped in Codex");

        assertThat(read().turns()).containsExactly("human|Typed in Codex");
    }

    @Test
    void markupThatAPersonPastedStays() {
        List<String> typed = List.of(
                "<div>\nx\n</div>\nWhy is this off?",
                "<date-picker>\n</date-picker>\nis blank",
                "<a_b>x</a_b> is not parsed",
                "Fix this:\n<build_type>\nx\n</build_type>",
                "Why\n```\n<hook_context>x</hook_context>\n```",
                "<task_description>\nAdd a cache\n</task_description>");
        CodexRollout rollout = fixtures.codex().meta().turn();
        typed.forEach(text -> rollout.message("user", text));

        assertThat(read().turns())
                .isEqualTo(typed.stream().map(text -> "human|" + text).toList());
    }

    @Test
    void readsTheOldLayout() {
        CodexRollout rollout = fixtures.codex();
        Stream.of(
                        object(
                                "id",
                                rollout.id,
                                "timestamp",
                                "2025-06-01T10:00:00.000Z",
                                "git",
                                object("branch", "old")),
                        object("record_type", "state"),
                        bare("user", "<environment_context><cwd>" + fixtures.folder + "</cwd></environment_context>"),
                        bare("user", "again"),
                        bare("assistant", "done"),
                        bare("user", "again"))
                .forEach(record -> Sandbox.append(rollout.file, Jsons.write(record) + "\n"));

        assertThat(read().turns()).containsExactly("human|again", "assistant|done", "human|again");
        assertThat(read().turnEvents())
                .map(turn -> turn.session().nativeId() + "|" + turn.branch() + "|" + turn.time())
                .containsOnly(rollout.id + "|old|2025-06-01T10:00:00Z");
    }

    private static Map<String, Object> bare(String role, String text) {
        return object("type", "message", "role", role, "content", List.of(object("text", text)));
    }

    @Test
    void readsEveryFormOfPatchAndCommand() {
        fixtures.codex()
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
        Events events = read();

        assertThat(events.calls())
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
        assertThat(events.written()).containsExactly("b.txt|y", "c.txt|z");
        assertThat(events.errors()).contains("false|cannot start");
        assertThat(events.commits()).containsExactly("1a2b3c4|Fix");
    }

    @Test
    void questionsAndAnswersAreTurnsUnlessTheAnswerIsSecret() {
        fixtures.codex()
                .meta()
                .turn()
                .function(
                        "request_user_input",
                        object(
                                "questions",
                                List.of(
                                        object(
                                                "id",
                                                "db",
                                                "question",
                                                "Which store?",
                                                "options",
                                                List.of(object("label", "SQLite"))),
                                        object("id", "pin", "question", "The PIN?", "isSecret", true))),
                        "{\"answers\":{\"db\":{\"answers\":[\"SQLite\",\"user_note: no server to run\"]},\"pin\":{\"answers\":[\"kingfisher\"]}}}");

        assertThat(read().turns())
                .containsExactly("assistant|Which store?\n- SQLite\nThe PIN?", "human|SQLite\nno server to run");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aForkOrSubagentThatReplaysItsParentAddsOnlyItsOwn(boolean turnIds) {
        UnaryOperator<CodexRollout> turn = rollout -> turnIds ? rollout.turn() : rollout;
        CodexRollout parent = turn.apply(fixtures.codex().meta())
                .exchange("question", "answer")
                .custom("apply_patch", PATCH, "Success.")
                .tokens(100, 40, 7);
        CodexRollout fork = turn.apply(
                        fixtures.codex().meta("forked_from_id", parent.id).replay(parent))
                .exchange("other way", "answer")
                .tokens(10, 0, 1);
        CodexRollout child = turn.apply(fixtures.codex()
                        .meta(
                                "source",
                                object("subagent", object("thread_spawn", object("parent_thread_id", parent.id))))
                        .replay(parent))
                .exchange("count", "eleven")
                .tokens(20, 0, 2);
        Events events = read();

        List<UUID> replayed = events.of(parent.id).keys();
        assertThat(events.of(parent.id).turns()).containsExactly("human|question", "assistant|answer");
        Function<CodexRollout, List<String>> ownTurns = rollout -> events.of(rollout.id).turnEvents().stream()
                .filter(each -> !replayed.contains(each.key()))
                .map(each -> each.role().label() + "|" + each.text())
                .toList();
        assertThat(ownTurns.apply(fork)).containsExactly("human|other way", "assistant|answer");
        assertThat(ownTurns.apply(child)).containsExactly("assistant|count", "assistant|eleven");
        assertThat(events.of(child.id).sessions()).map(SessionRef::parentId).containsExactly(parent.id);
        assertThat(events.ofType(Event.Usage.class).stream()
                        .map(Event.Usage::key)
                        .distinct())
                .hasSize(3);
        assertThat(events.tokens()).containsExactly((turnIds ? "gpt-test" : "null") + "|90|10|40");
        assertThat(events.calls()).hasSize(3);
    }

    @Test
    void compressingArchivingAndResumingAddAndLoseNothing() throws IOException {
        CodexRollout rollout = fixtures.codex().meta().turn().exchange("one", "two");
        read();
        rollout.turn().exchange("three", "four");
        byte[] plain = Files.readAllBytes(rollout.file);
        Files.delete(rollout.file);
        Sandbox.write(
                fixtures.home.resolve(".codex/archived_sessions/" + rollout.file.getFileName() + ".zst"),
                Zstd.compress(plain));
        assertThat(read().turns()).hasSize(4);

        Sandbox.write(rollout.file, plain);
        assertThat(read().turns()).hasSize(4);
        rollout.turn().exchange("five", "six");
        assertThat(read().turns()).hasSize(6);
        assertThat(read().sessions()).hasSize(1);
    }

    @Test
    void aRollbackMarksItsTurns() {
        fixtures.codex()
                .meta("source", "exec")
                .turn()
                .exchange("keep", "kept")
                .turn()
                .exchange("drop", "dropped")
                .event("thread_rolled_back", "num_turns", 1)
                .turn()
                .exchange("next", "done");
        Events events = read();

        assertThat(events.undone()).containsExactly("drop", "dropped");
        assertThat(events.sessions()).map(SessionRef::headless).containsExactly(true);
    }

    @Test
    void theLastNameInTheIndexIsTheTitleAlsoWhenOnlyItChanges() {
        CodexRollout rollout = fixtures.codex().meta().turn().exchange("Add up the rows.", "Done.");
        read();
        FileStamp before = find(new Codex()).files().getFirst().stamp();
        String entry = "{'id':'" + rollout.id + "','thread_name':'%s'}\n";
        fixtures.write(".codex/session_index.jsonl", entry.formatted("First name") + entry.formatted("Totals"));

        assertThat(find(new Codex()).files().getFirst().stamp()).isNotEqualTo(before);
        assertThat(read().titles()).containsExactly("CUSTOM|Totals");
    }
}
