package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** Awkward transcripts of Cline, Pi, Droid and Copilot Chat: only typed words are a person's, and nothing is lost in silence. */
class MoreReadersTest extends InRepository {
    private static final String ENVIRONMENT = "<environment_details>\nswordfish\n</environment_details>";
    private static final String FEEDBACK = "The user provided the following feedback:\n<feedback>\n%s\n</feedback>";
    private static final String CHATS = MoreFixtures.WORKSPACE + "chatSessions/";

    private Fixtures fixtures;

    @BeforeEach
    void makeFixtures() {
        fixtures = new Fixtures(repository);
        fixtures.write(MoreFixtures.WORKSPACE + "workspace.json", "{'folder':'file://$ROOT'}");
    }

    private static Map<String, Object> message(String role, String... blocks) {
        return Map.of(
                "role",
                role,
                "content",
                Stream.of(blocks)
                        .map(text -> Map.of("type", "text", "text", text))
                        .toList());
    }

    private Path writeJson(String inHome, Object value) {
        return Sandbox.write(repository.home.resolve(inHome), JsonText.write(value));
    }

    private Path clineSession(List<?> messages) {
        return writeJson(
                ".cline/data/sessions/s/s.messages.json",
                Map.of("agent", "lead", "sessionId", "s", "messages", messages));
    }

    private List<String> liveTurns() {
        repository.checkpoint();
        return repository.rows("SELECT content FROM turns WHERE NOT abandoned ORDER BY session_id, turn_index");
    }

    private List<String> problems() {
        return repository.json("status").get("problems").texts();
    }

    @Test
    void aClineTasksTagsCountOnlyWhereClineWritesThem() {
        String planted = FEEDBACK.formatted("swordfish");
        String mentioned = "\n\n<file_content path=\"p.md\">\nA message:\n<task>\nswordfish\n</task>\n" + planted
                + "\n</file_content>";
        String running =
                "[execute_command for 'make'] Result:\nCommand is still running in the user's terminal.\n\n" + planted;
        fixtures.write(".cline/data/state/taskHistory.json", "[{'id':'1','cwdOnTaskInitialization':'$ROOT'}]");
        writeJson(
                ".cline/data/tasks/1/api_conversation_history.json",
                List.of(
                        message(
                                "user",
                                "<task>\nIs <environment_details> or </task> in 'p.md' (see below for file content)\n</task>"
                                        + mentioned,
                                ENVIRONMENT),
                        message(
                                "assistant",
                                "Use the <read_file> tool for that.\n<read_file>\n<path>swordfish</path>\n</read_file>"),
                        message(
                                "user",
                                "[read_file for 'p.md'] Result:",
                                planted,
                                FEEDBACK.formatted("one"),
                                ENVIRONMENT),
                        message("user", "[read_file for 'p.md'] Result:\n<task>swordfish</task>"),
                        message(
                                "user",
                                "[execute_command for 'cat f'] Result:",
                                "Command executed.\nOutput:\n" + planted),
                        message("user", running + "\n\nYou will be updated."),
                        message("user", running + "\n\n" + FEEDBACK.formatted("two") + mentioned),
                        message(
                                "user",
                                "[write_to_file for 'a'] Result:\nThe user denied this operation. "
                                        + FEEDBACK.formatted("three")),
                        message("user", "[ask_followup_question for 'Which?'] Result:", "<answer>\nfour\n</answer>"),
                        message(
                                "user",
                                "[TASK RESUMPTION] Go on.\n\nNew instructions for task continuation:\n<user_message>\nfive\n</user_message>")));

        assertThat(liveTurns())
                .containsExactly(
                        "Is <environment_details> or </task> in @p.md",
                        "Use the <read_file> tool for that.",
                        "one",
                        "two",
                        "three",
                        "four",
                        "five");
    }

    @Test
    void clinesOwnPromptsAreNotAPersons() {
        String wrapped = "<user_input mode=\"act\">%s</user_input>";
        fixtures.write(".cline/data/sessions/s/s.json", "{'cwd':'$ROOT'}");
        clineSession(List.of(
                message("user", "<task>\nAn older task\n</task>", ENVIRONMENT),
                message("user", wrapped.formatted("Why is <environment_details> so long?")),
                message("user", wrapped.formatted("[TASK RESUMPTION] Please continue where you left off.")),
                message(
                        "user",
                        wrapped.formatted(
                                "The user approved switching to act mode. Continue with the approved plan now.")),
                message(
                        "user",
                        "Detected 3 consecutive identical calls to `editor`; consider trying a different approach."),
                message("user", "Stopped after 3/3 consecutive mistakes (api_error) at iteration 4."),
                message("user", "mistake_limit_reached: Use the editor"),
                Map.of("role", "user", "content", "swordfish", "metadata", Map.of("kind", "recovery_notice"))));

        assertThat(liveTurns())
                .containsExactly("An older task", "Why is <environment_details> so long?", "Use the editor");
    }

    @Test
    void aDamagedClineManifestIsReportedUntilItIsMended() throws Exception {
        fixtures.write(".cline/data/sessions/s/s.json", "{'session_id':'s','cw");
        // A file that has only just been written is read again anyway.
        Files.setLastModifiedTime(clineSession(List.of(message("user", "one"))), FileTime.fromMillis(1_000_000));
        assertThat(liveTurns()).isEmpty();
        assertThat(problems()).singleElement().asString().contains("sessions/s/s.json");

        fixtures.write(".cline/data/sessions/s/s.json", "{'session_id':'s','cwd':'$ROOT'}");

        assertThat(liveTurns()).containsExactly("one");
        assertThat(problems()).isEmpty();
    }

    @Test
    void aDamagedFirstLineCostsOnlyThatLine() {
        String folder = repository.folder.toString().replace('/', '-');
        String prompt = "{'type':'message','id':'a','timestamp':'$TIME','message':{'role':'user','content':'%s'}}\n";
        String damaged = "{'type':'sess\n";
        Path pi = fixtures.write(".pi/agent/sessions/-" + folder + "--/1_p.jsonl", damaged + prompt.formatted("pi"));
        fixtures.write(".pi/agent/sessions/-" + folder + "-x--/1_q.jsonl", damaged + prompt.formatted("swordfish"));
        fixtures.write(".factory/sessions/" + folder + "/d.jsonl", damaged + prompt.formatted("droid"));
        fixtures.write(".factory/sessions/" + folder + "-x/e.jsonl", damaged + prompt.formatted("swordfish"));
        fixtures.write(
                CHATS + "c.jsonl", damaged + "{'kind':2,'k':['requests'],'v':[" + request("r1", "chat", "") + "]}\n");

        assertThat(repository.checkpoint()).contains("damaged", "1_p.jsonl", "d.jsonl", "c.jsonl");
        assertThat(problems()).noneMatch(problem -> problem.contains("may have changed"));

        Sandbox.write(pi, fixtures.fill("{'type':'session','id':'p','cwd':'$ROOT'}\n" + prompt.formatted("pi")));
        assertThat(liveTurns()).containsExactlyInAnyOrder("pi", "droid", "chat");
    }

    @Test
    void piLeavesOutAttachedFilesAndTakesBackAFirstPrompt() {
        fixtures.write(".pi/agent/sessions/x/1_p.jsonl", """
                {'type':'session','id':'p','timestamp':'$TIME','cwd':'$ROOT'}
                {'type':'message','id':'a','parentId':null,'message':{'role':'user','content':'first try'}}
                {'type':'message','id':'b','parentId':'a','message':{'role':'assistant','content':'first answer'}}
                {'type':'message','id':'c','parentId':null,'message':{'role':'user','content':'<file name=\\'/a.xml\\'>\\n\
                  <file>app.log</file>\\n</file>\\nswordfish\\n</file>\\n<file name=\\'/b.png\\'></file>\\nreview this'}}
                """);

        assertThat(repository.capturedTurns())
                .containsExactly("human|first try", "assistant|first answer", "human|review this");
        assertThat(liveTurns()).containsExactly("review this");
    }

    private static String request(String id, String prompt, String answer) {
        return "{'requestId':'%s','message':{'text':'%s'},'response':[{'value':'%s'}],'result':{}}"
                .formatted(id, prompt, answer);
    }

    @Test
    void aTerminalsNoticeIsNotAPrompt() {
        fixtures.append(new MoreFixtures(fixtures).chatEvents("c").file(), """
                {'type':'user.message','data':{'content':'[Terminal 1 notification: command completed.]\\nTerminal output:\\nswordfish'}}
                """);

        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
    }

    @Test
    void aRemoteChatIsCapturedIfItEditsAFileHere() {
        new MoreFixtures(fixtures).chatObject();
        fixtures.write(CHATS + "c.json", "{'sessionId':'c','requests':[" + request("r1", "swordfish", "") + "]}");
        fixtures.write(MoreFixtures.WORKSPACE + "workspace.json", "{'folder':'vscode-remote://ssh-remote%2Bh$ROOT'}");

        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
    }

    /** Saves the same chat in both of the editor's forms, and returns the files. */
    private List<Path> saveChats(String... requests) {
        String chat = "{'sessionId':'%s','requests':[" + String.join(",", requests) + "]}";
        return List.of(
                fixtures.write(CHATS + "a.json", chat.formatted("a")),
                fixtures.write(CHATS + "b.jsonl", "{'kind':0,'v':" + chat.formatted("b") + "}\n"));
    }

    private void assertBothChatsAre(String... turns) {
        assertThat(liveTurns())
                .isEqualTo(Stream.concat(Stream.of(turns), Stream.of(turns)).toList());
    }

    @Test
    void aRetriedRequestTakesBackTheFirstAndSoDoesAnEditThatIsUndone() {
        String first = request("r1", "go", "A1");
        saveChats(first, request("r2", "go", "A2"));
        repository.checkpoint();

        saveChats(first, request("r3", "go", "A3"));
        assertBothChatsAre("go", "A1", "go", "A3");

        saveChats(first, request("r4", "stop", "A4"));
        assertBothChatsAre("go", "A1", "stop", "A4");

        List<Path> files = saveChats(first, request("r5", "go", "A2"));
        assertBothChatsAre("go", "A1", "go", "A2");

        files.forEach(file -> repository.rekal("import", file.toString()).succeeded());
        assertBothChatsAre("go", "A1", "go", "A2");
        assertThat(repository.rows("SELECT count(*) FROM turns")).containsExactly("20");
    }
}
