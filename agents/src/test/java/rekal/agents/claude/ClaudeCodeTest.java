package rekal.agents.claude;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static rekal.testkit.Jsons.object;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Event;
import rekal.testkit.ClaudeTranscript;

class ClaudeCodeTest extends ReaderTestCase {
    private static Map<String, Object> text(String text) {
        return object("type", "text", "text", text);
    }

    @Test
    void keepsWhatWasTypedAndDropsWhatWasInjected() {
        fixtures.claude()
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

        assertThat(read().turns())
                .containsExactly(
                        "human|/review the retry code",
                        "human|fix it",
                        "human|!ls",
                        "human|<command-line> and <command-name>?",
                        "summary|This session is being continued");
    }

    @Test
    void whatAnEditorAddsIsNotThePersons() {
        fixtures.claude()
                .human("<ide_selection kind=\"x\">\nInjected\n</ide_selection>\nTyped in Claude\n\n"
                        + "<system-reminder>Injected</system-reminder>");

        assertThat(read().turns()).containsExactly("human|Typed in Claude");
    }

    @Test
    void aResponsesTokensHaveOneKeyAlsoInASubagent() {
        String response = "msg_01SharedByThreeLines";
        ClaudeTranscript session =
                fixtures.claude().human("go").response(response, 2, text("one")).response(response, 2, text("two"));
        read();
        session.response(response, 61, text("three"));
        session.subagent("a1").human("look").response(response, 61, text("three"));
        assertThat(read().tokens()).containsExactly("claude-test|4|61|100");
    }

    @Test
    void anAdvisorsTokensAreItsOwnModels() {
        List<Object> iterations = List.of(
                object("type", "message", "output_tokens", 10),
                object("type", "advisor_message", "model", "large", "input_tokens", 900, "output_tokens", 50));
        fixtures.claude()
                .human("Ask the advisor.")
                .record(
                        "assistant",
                        object(
                                "message",
                                object(
                                        "id",
                                        "msg_1",
                                        "model",
                                        "small",
                                        "content",
                                        "Asked.",
                                        "usage",
                                        object("input_tokens", 4, "output_tokens", 10, "iterations", iterations))));
        assertThat(read().tokens()).containsExactly("large|900|50|0", "small|4|10|0");
    }

    @Test
    void textTypedMidTurnIsOneTurnWhicheverWayItArrives() {
        ClaudeTranscript session = fixtures.claude()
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

        Events original = read();
        assertThat(original.turns()).isEqualTo(expected);

        // A copy lacks the queue's records, so it takes the attachments for turns. The original has claimed their keys.
        String copy = session.copy().id;
        assertThat(read().of(copy).keys())
                .isNotEmpty()
                .isSubsetOf(original.ofType(Event.Keyed.class).stream()
                        .map(Event.Keyed::key)
                        .toList());
    }

    @Test
    void keepsRefusalReasonsAndAnswers() {
        ClaudeTranscript session = fixtures.claude();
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

        Events events = read();
        assertThat(events.turns()).containsExactly("human|keep x", "assistant|Which store?", "human|SQLite");
        assertThat(events.calls()).containsExactly("a.txt|refused", "AskUserQuestion|ok", "cat log|error");
        assertThat(events.callEvents())
                .map(call -> call.use().tool())
                .containsExactly("Edit", "AskUserQuestion", "Bash");
        assertThat(events.errors()).containsExactly("cat log|Exit code 1");
    }

    @Test
    void keepsAPlanOnceAndAlsoWhenItIsHandedOver() {
        String plan = "# Plan: Use a queue\n\nSteps";
        ClaudeTranscript session = fixtures.claude().edit(fixtures.home.resolve(".claude/plans/a.md"), plan);
        session.result(
                session.call("ExitPlanMode", "plan", plan), "approved", false, "toolUseResult", object("plan", plan));
        fixtures.claude()
                .human("Implement the following plan:\n\n" + plan
                        + "\n\nIf you need specific details from before exiting plan mode, read on");

        assertThat(read().turns()).containsExactly("plan|" + plan, "plan|" + plan);
    }

    @Test
    void readsEachKindOfTitle() {
        ClaudeTranscript session =
                fixtures.claude().human("why is the build slow?").assistant("caching");
        session.line(object("type", "summary", "summary", "Slow build", "leafUuid", session.last))
                .line(object("type", "custom-title", "customTitle", "Pelican"))
                .line(object("type", "ai-title", "aiTitle", "Generated"));

        Events events = read();
        assertThat(events.titles()).containsExactly("CUSTOM|Pelican", "GENERATED|Generated");
        assertThat(events.ofType(Event.LeafTitle.class))
                .containsExactly(new Event.LeafTitle(events.keys().getLast(), "Slow build"));
    }

    @Test
    void readsSubagentsInAllThreeLayouts() {
        ClaudeTranscript parent = fixtures.claude().human("delegate");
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
                .edit(fixtures.folder.resolve("b.txt"), "b");
        parent.subagent("acompact-1").human("summarise").assistant("summary");
        Events events = read();

        assertThat(events.sessions())
                .filteredOn(session -> parent.id.equals(session.parentId()))
                .map(session -> events.of(session.nativeId()).turns())
                .containsExactlyInAnyOrder(
                        List.of("assistant|task one", "assistant|pelican"),
                        List.of("assistant|task two"),
                        List.of("assistant|task three", "assistant|walrus"),
                        List.of("assistant|task four"));
        assertThat(events.of("nested").written()).containsExactly("b.txt|b");
    }

    @Test
    void aCopiedOrForkedTurnHasTheKeyOfItsOriginal() {
        ClaudeTranscript original = fixtures.claude().human("old").assistant("answer");
        ClaudeTranscript copy = original.copy().human("new");
        ClaudeTranscript fork = fixtures.claude()
                .record(
                        "user",
                        object("message", object("content", "answer")),
                        "forkedFrom",
                        object("messageUuid", original.last));
        Events events = read();

        List<UUID> keys = events.of(original.id).keys();
        assertThat(events.of(copy.id).keys())
                .startsWith(keys.get(0), keys.get(1))
                .hasSize(3);
        assertThat(events.of(fork.id).keys()).containsExactly(keys.get(1));
    }

    @Test
    void aRewindMarksTheAbandonedBranchAndKeepsIt() {
        ClaudeTranscript session = fixtures.claude().human("start").assistant("ok");
        String fork = session.last;
        session.human("try A").assistant("did A");
        read();
        session.last = fork;
        session.human("try B").assistant("did B");

        Events events = read();
        assertThat(events.undone()).containsExactly("try A", "did A");
        assertThat(events.turns()).hasSize(6);
    }

    @Test
    void goesBackPastNoticesAndToAnEarlierBranch() {
        ClaudeTranscript session = fixtures.claude().human("Start").assistant("Started");
        String fork = session.last;
        session.record("attachment", object()).human("First try").assistant("First answer");
        String first = session.last;
        read();
        session.last = fork;
        session.record("system", object()).human("Second try");
        assertThat(read().undone()).containsExactly("First try", "First answer");

        session.last = first;
        session.human("Back to the first");
        assertThat(read().undone()).containsExactly("Second try");

        session.line(object("type", "last-prompt", "leafUuid", first, "rewound", true));
        assertThat(read().undone()).containsExactly("Second try", "Back to the first");

        session.record("system", object("subtype", "compact_boundary"), "parentUuid", null)
                .human("A summary", "isCompactSummary", true)
                .human("Go on");
        assertThat(read().live()).containsExactly("A summary", "Go on");
        assertThat(readAnew().undone()).containsExactly("Second try", "Back to the first");
    }

    @Test
    void aShellEscapeThatNamesAnOldCaveatIsNoRewind() {
        ClaudeTranscript session = fixtures.claude();
        String caveat = session.human("Caveat: The messages below were generated by the user", "isMeta", true).last;
        session.human("<bash-input>ls</bash-input>").human("Tidy up").assistant("Done");
        session.human("<bash-input>make</bash-input>", "parentUuid", caveat).human("Go on");
        assertThat(read().undone()).isEmpty();
    }

    @Test
    void onlyACommandThatCommitsTellsOfACommit() {
        ClaudeTranscript session = fixtures.claude().human("commit it");
        String call = session.call("Bash", "command", "git commit -m \"$(cat <<'EOF'\nAdd a\n\nBody\nEOF\n)\"");
        assertThat(read().commits()).isEmpty();

        session.result(call, "[main (root-commit) 1a2b3c4] Add a\n 1 file changed", false)
                .shell("git commit -qam 'Quiet one' && git status", "clean")
                .shell("cat notes", "[main 1234567] Not a commit");
        assertThat(read().commits()).containsExactly("1a2b3c4|Add a", "null|Quiet one");
    }

    @Test
    void anEditWritesTheWholeLinesOfItsPatch() {
        ClaudeTranscript session = fixtures.claude();
        Object patch = object("structuredPatch", List.of(object("lines", List.of(" kept", "-f(a);", "+f(b);"))));
        String call = session.call("Edit", "file_path", "A.java", "old_string", "a", "new_string", "b");
        session.result(call, "ok", false, "toolUseResult", patch);

        assertThat(read().ofType(Event.ToolResult.class))
                .map(
                        result -> result.written().replaced(),
                        result -> result.written().text())
                .containsExactly(tuple("kept\nf(a);", "kept\nf(b);"));
    }

    @Test
    void aRunThroughTheSdkIsHeadless() {
        fixtures.claude().human("run", "entrypoint", "sdk-cli");

        assertThat(read().turnEvents())
                .map(turn -> turn.session().headless(), Event.Turn::branch)
                .containsExactly(tuple(true, "main"));
    }
}
