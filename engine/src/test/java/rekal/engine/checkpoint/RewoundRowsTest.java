package rekal.engine.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.engine.importer.Importer;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.CopilotFiles;
import rekal.testkit.transcripts.CursorFiles;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.GrowingTranscript;
import rekal.testkit.transcripts.RewindingAgents;

/** A stored turn is rewound only when a live path rules it out, and is live again when it is back on the path. */
class RewoundRowsTest extends InEngineRepository {
    private Fixtures fixtures;

    @BeforeEach
    void makeFixtures() {
        fixtures = new Fixtures(repository);
    }

    private List<String> rewound() {
        repository.checkpoint();
        return repository.rows("SELECT content FROM turns WHERE abandoned ORDER BY session_id, turn_index");
    }

    private void cline(String... texts) {
        fixtures.write(".cline/data/sessions/s/s.json", "{'session_id':'s','cwd':'$ROOT'}");
        List<?> messages = Stream.of(texts)
                .map(text -> object(
                        "id",
                        text,
                        "role",
                        "user",
                        "content",
                        text,
                        "metadata",
                        text.equals("summary") ? object("kind", "compaction_summary") : null))
                .toList();
        Sandbox.write(
                repository.home.resolve(".cline/data/sessions/s/s.messages.json"),
                Jsons.write(object("agent", "lead", "sessionId", "s", "messages", messages)));
    }

    @Test
    void historyThatAnAgentDropsOrSumsUpIsNotRewound() {
        cline("one", "two", "three", "four");
        assertThat(rewound()).isEmpty();
        cline("one", "four", "five");
        assertThat(rewound()).isEmpty();
        cline("one", "summary", "six");
        assertThat(rewound()).isEmpty();
        cline("one", "summary");
        assertThat(rewound()).containsExactly("six");
    }

    @Test
    void aFileThatIsHalfWrittenOlderOrGoneTakesNothingBack() throws IOException {
        Path log = CopilotFiles.log(fixtures);
        fixtures.cursorDatabase();
        String whole = Sandbox.read(log);
        String start = whole.substring(0, whole.indexOf("{\"type\":\"assistant.message"));
        assertThat(rewound()).isEmpty();

        Sandbox.write(log, start + "{\"type\":\"assi");
        Path lagging = CursorFiles.transcript(fixtures);
        Sandbox.write(lagging, Sandbox.read(lagging).lines().findFirst().orElseThrow() + "\n");
        assertThat(rewound()).isEmpty();
        new Importer(repository.open(), UTF_8, _ -> {}).run(Sandbox.write(directory.resolve("older.jsonl"), start));
        assertThat(rewound()).isEmpty();
        Files.delete(log);
        assertThat(rewound()).isEmpty();

        Sandbox.write(log, start);
        assertThat(rewound()).containsExactly(Fixtures.ANSWER);
    }

    @Test
    void aSessionThatDroidLeftForACopyIsLiveAgainWhenItGoesOn() {
        new RewindingAgents(repository, Instant.parse("2026-02-01T10:00:00Z"))
                .keeping("Start", "Started")
                .takingBack("First try", "First answer", () -> {})
                .thenWriting("Second try", "Second answer", "a.txt", "a line\n")
                .as("droid");
        // Restored from a backup, the original is the younger file, and is read second.
        for (Path log : Sandbox.filesIn(repository.home.resolve(".factory"))) {
            String text = Sandbox.read(log);
            if (text.contains("First try")) {
                repository.run("sleep", "0.02").succeeded();
                SafeFiles.replace(log, text);
            }
        }
        assertThat(rewound()).containsExactly("First try", "First answer");

        Sandbox.filesIn(repository.home.resolve(".factory")).stream()
                .filter(log -> Sandbox.read(log).contains("First try"))
                .forEach(
                        log -> fixtures.append(
                                log,
                                "{'type':'message','id':'later','timestamp':'$TIME','message':{'role':'user','content':'Back'}}\n"));
        assertThat(rewound()).isEmpty();
    }

    @Test
    void aTurnIsLiveAgainOnceItsUndoIsLiftedButNotAfterACompaction() {
        ClaudeTranscript session = repository.claude().human("Start").assistant("Started");
        String fork = session.last;
        session.human("First try");
        session.last = fork;
        session.human("Second try");
        GrowingTranscript chat = CopilotChatFiles.operations(fixtures, "chat");
        chat.grow().run();
        fixtures.append(chat.file(), "{'kind':1,'k':['requests',1,'shouldBeRemovedOnSend'],'v':{'requestId':'r2'}}\n");
        assertThat(rewound()).containsExactlyInAnyOrder("First try", Fixtures.FOLLOW_UP);

        session.record("system", object("subtype", "compact_boundary"), "parentUuid", null)
                .human("A summary", "isCompactSummary", true);
        fixtures.append(chat.file(), "{'kind':3,'k':['requests',1,'shouldBeRemovedOnSend']}\n");
        assertThat(rewound()).containsExactly("First try");

        fixtures.append(chat.file(), "{'kind':2,'k':['requests'],'i':0}\n");
        assertThat(rewound())
                .containsExactlyInAnyOrder("First try", Fixtures.REQUEST, Fixtures.ANSWER, Fixtures.FOLLOW_UP);
    }

    @Test
    void aRetriedRequestTakesBackTheFirstAndSoDoesAnEditThatIsUndone() {
        saveChats("r2", "go", "A2");
        assertBothChatsEndWith("go", "A2");

        saveChats("r3", "go", "A3");
        assertBothChatsEndWith("go", "A3");

        saveChats("r4", "stop", "A4");
        assertBothChatsEndWith("stop", "A4");

        List<Path> files = saveChats("r5", "go", "A2");
        assertBothChatsEndWith("go", "A2");

        files.forEach(file -> new Importer(repository.open(), UTF_8, _ -> {}).run(file));
        assertBothChatsEndWith("go", "A2");
        assertThat(repository.rows("SELECT count(*) FROM turns")).containsExactly("20");
    }

    /** One chat in each of Copilot Chat's two formats. Their first request stays the same, and this is their second. */
    private List<Path> saveChats(String id, String prompt, String answer) {
        String request = "{'requestId':'%s','message':{'text':'%s'},'response':[{'value':'%s'}],'result':{}}";
        String chat = "{'sessionId':'%s','requests':[" + request.formatted("r1", "go", "A1") + ","
                + request.formatted(id, prompt, answer) + "]}";
        fixtures.write(CopilotChatFiles.WORKSPACE + "workspace.json", "{'folder':'file://$ROOT'}");
        String folder = CopilotChatFiles.WORKSPACE + "chatSessions/";
        return List.of(
                fixtures.write(folder + "a.json", chat.formatted("a")),
                fixtures.write(folder + "b.jsonl", "{'kind':0,'v':" + chat.formatted("b") + "}\n"));
    }

    private void assertBothChatsEndWith(String prompt, String answer) {
        repository.checkpoint();
        assertThat(repository.rows("SELECT content FROM turns WHERE NOT abandoned ORDER BY session_id, turn_index"))
                .containsExactly("go", "A1", prompt, answer, "go", "A1", prompt, answer);
    }
}
