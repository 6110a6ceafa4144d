package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.CursorFiles;
import rekal.testkit.transcripts.Fixtures;

/** What {@code checkpoint} and {@code status} say of the agents' files. */
class TranscriptProblemsTest extends InRepository {
    private static final String CURSOR = ".config/Cursor/User/globalStorage/state.vscdb";

    private List<String> problems() {
        repository.checkpoint();
        return repository.json("status").get("problems").texts();
    }

    @Test
    void soundTranscriptsAreCountedAndCanBeResumed() {
        Fixtures fixtures = new Fixtures(repository);
        Map<String, Supplier<Path>> oneForEachAgent = new TreeMap<>();
        fixtures.layouts().forEach((layout, write) -> oneForEachAgent.putIfAbsent(layout.split(" ")[0], write));
        oneForEachAgent.values().forEach(Supplier::get);
        repository.commitText("a.txt", Fixtures.lineOf(Path.of("opencode.db")) + "\n");

        assertThat(repository.checkpoint()).isEqualTo("rekal: " + oneForEachAgent.size() + " session(s) captured\n");

        Json status = repository.json("status");
        assertThat(status.get("problems").items()).isEmpty();
        assertThat(status.get("agents").items())
                .filteredOn(agent -> agent.number("sessions") == 1 && agent.number("transcripts") == 1)
                .map(agent -> agent.text("source"))
                .containsExactlyInAnyOrderElementsOf(oneForEachAgent.keySet());
        assertThat(repository.rekal("why", "a.txt:1").succeeded().out()).contains("evidence: lines");
        assertThat(repository.rekal("why", "--json", "a.txt:1").out()).contains(Fixtures.REQUEST);
        String pi =
                repository.rows("SELECT id FROM sessions WHERE source = 'pi'").getFirst();
        Output resumed = repository.rekal("resume", pi).succeeded();
        assertThat(resumed.out() + resumed.err()).contains("pi --session pi-1");
    }

    @Test
    void damagedRecordsAreCountedOnceAndAHalfWrittenOneIsNot() {
        ClaudeTranscript session = repository.claude().human("one");
        Sandbox.append(session.file, "not json\n[1]\n{\"type\":\"us");

        assertThat(repository.checkpoint()).contains("skipped 2 damaged record(s) in ~/.claude/projects/", session.id);
        assertThat(repository.json("status").number("damaged_records")).isEqualTo(2);
        assertThat(repository.checkpoint()).isEmpty();
    }

    @Test
    void whatCannotBeReadIsAProblemAndTheRestIsCaptured() {
        repository.claude().human("fine");
        Sandbox.write(repository.home.resolve(".codex/sessions"), "a file where a folder should be");
        Sandbox.write(repository.home.resolve(".codex/archived_sessions/rollout-x.jsonl.zst"), "not compressed");

        assertThat(repository.checkpoint())
                .contains("1 session(s) captured", "cannot read ~/.codex/sessions", "rollout-x.jsonl.zst");
        assertThat(repository.json("status").get("problems").texts()).hasSize(2);
    }

    @Test
    void statusNamesAFileInAFormatThatIsNotKnown() {
        Fixtures fixtures = new Fixtures(repository);
        String changed = "{'kind':'utterance','words':'hello'}\n{'kind':'utterance','words':'again'}\n";
        fixtures.write(".codex/sessions/rollout-1.jsonl", changed);
        fixtures.write(CursorFiles.projectFolder(fixtures) + "new.jsonl", changed);
        fixtures.append(repository.claude().file, changed);
        fixtures.write(
                ".copilot/session-state/started/events.jsonl",
                "{'type':'session.start','data':{'context':{'cwd':'$ROOT'}}}\n");
        fixtures.database(Fixtures.OPENCODE_FILE, "CREATE TABLE threads (id TEXT);\n");
        repository.checkpoint();
        repository.checkpoint();

        assertThat(repository.json("status").get("problems").texts())
                .filteredOn(problem -> !problem.contains("wrote what rekal does not read"))
                .hasSize(4)
                .allMatch(problem -> problem.contains("may have changed"));
        assertThat(repository.rekal("status").out()).contains("rollout-1.jsonl", "not found: ~/.gemini/tmp");
    }

    @Test
    void statusNamesEveryDamagedFile() {
        List<Path> files = new Fixtures(repository)
                .growingLayouts().values().stream()
                        .map(layout -> layout.get().file())
                        .toList();
        files.forEach(file -> Sandbox.write(file, "{\"cut\":[\n\u0001 short\n"));

        assertThat(repository.capturedTurns()).isEmpty();
        assertThat(String.join("\n", repository.json("status").get("problems").texts()))
                .contains(files.stream()
                        .map(file -> file.getFileName().toString())
                        .toList());
    }

    @Test
    void aDamagedClineManifestIsReportedUntilItIsRepaired() throws IOException {
        Fixtures fixtures = new Fixtures(repository);
        Path messages = fixtures.write(
                ".cline/data/sessions/s/s.messages.json",
                "{'agent':'lead','sessionId':'s','messages':[{'role':'user','content':'one'}]}");
        fixtures.write(".cline/data/sessions/s/s.json", "{'session_id':'s','cw");
        // A file that has only just been written is read again anyway.
        Files.setLastModifiedTime(messages, FileTime.fromMillis(1_000_000));
        assertThat(repository.capturedTurns()).isEmpty();
        assertThat(problems()).singleElement().asString().contains("sessions/s/s.json");

        fixtures.write(".cline/data/sessions/s/s.json", "{'session_id':'s','cwd':'$ROOT'}");

        assertThat(repository.capturedTurns()).containsExactly("human|one");
        assertThat(problems()).isEmpty();
    }

    @Test
    void aDamagedFirstLineCostsOnlyThatLine() {
        Fixtures fixtures = new Fixtures(repository);
        String folder = repository.folder.toString().replace('/', '-');
        String prompt = "{'type':'message','id':'a','timestamp':'$TIME','message':{'role':'user','content':'%s'}}\n";
        String damaged = "{'type':'sess\n";
        Path pi = fixtures.write(".pi/agent/sessions/-" + folder + "--/1_p.jsonl", damaged + prompt.formatted("pi"));
        fixtures.write(".pi/agent/sessions/-" + folder + "-x--/1_q.jsonl", damaged + prompt.formatted("swordfish"));
        fixtures.write(".factory/sessions/" + folder + "/d.jsonl", damaged + prompt.formatted("droid"));
        fixtures.write(".factory/sessions/" + folder + "-x/e.jsonl", damaged + prompt.formatted("swordfish"));
        fixtures.write(
                CopilotChatFiles.workspace(fixtures) + "chatSessions/c.jsonl",
                damaged + "{'kind':2,'k':['requests'],'v':[{'requestId':'r1','message':{'text':'chat'}}]}\n");

        assertThat(repository.checkpoint()).contains("damaged", "1_p.jsonl", "d.jsonl", "c.jsonl");
        assertThat(problems()).noneMatch(problem -> problem.contains("may have changed"));

        Sandbox.write(pi, fixtures.fill("{'type':'session','id':'p','cwd':'$ROOT'}\n" + prompt.formatted("pi")));
        repository.checkpoint();
        assertThat(repository.rows("SELECT content FROM turns WHERE NOT abandoned"))
                .containsExactlyInAnyOrder("pi", "droid", "chat");
    }

    @Test
    void settingsAndOtherProjectsAreNoAlarmButAnUnknownLayoutIs() {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.database(CURSOR, """
                CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);
                CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);
                INSERT INTO ItemTable VALUES (`workbench.layout`, zeroblob(500000)), (`composer.composerHeaders`, `{'allComposers':[]}`);
                """);
        fixtures.write(".config/Cursor/User/globalStorage/some.extension/chat.json", "[{'role':'assistant'}]");
        fixtures.write(".gemini/tmp/app/logs.json", "[{'type':'user','message':'/quit'}]");
        fixtures.write(".gemini/tmp/bin/rg", "a program");
        repository
                .claude(repository.root.resolve("other"))
                .human("another project")
                .assistant("yes");
        assertThat(problems()).isEmpty();

        fixtures.database(CURSOR, """
                CREATE TABLE chatIndex (id TEXT);
                INSERT INTO chatIndex VALUES (`c1`);
                INSERT INTO cursorDiskKV VALUES (`bubbleId:c1:a`, `{'type':1,'text':'$REQUEST'}`);
                """);
        fixtures.write(".codex/sessions/2027/thread.ndjson", "{'role': 'user', 'text': '$REQUEST'}\n");

        assertThat(problems())
                .satisfiesExactlyInAnyOrder(
                        problem -> assertThat(problem).contains("state.vscdb", "format of cursor"),
                        problem -> assertThat(problem).contains("thread.ndjson", "format of codex"));
    }

    @Test
    void sideFilesAreNoAlarm() {
        Fixtures fixtures = new Fixtures(repository);
        for (String file : List.of(
                ".gemini/tmp/other/checkpoint-t0.json",
                ".gemini/tmp/other/checkpoints/2026-write_file.json",
                ".gemini/tmp/other/logs/session-1.jsonl",
                ".codex/sessions/2026/rollout-1.jsonl.bak",
                ".claude/projects/-other/1/tool-results/call.json",
                ".copilot/session-state/1/rewind-snapshots/backups/1",
                ".local/share/opencode/tool-output/tool_1")) {
            fixtures.write(file, "[{'role':'user','parts':[{'text':'hi'}]},{'role':'model','parts':[]}]");
        }

        assertThat(problems()).isEmpty();
    }

    @Test
    void oldConversationsThatAreStillReadHideNoNewOnes() {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.cursorDatabase();
        assertThat(problems()).isEmpty();

        fixtures.database(
                CURSOR,
                "INSERT INTO cursorDiskKV VALUES (`bubbleId:new:a`, `{'createdAt':'" + Instant.now() + "'}`);\n");

        assertThat(problems()).singleElement().asString().contains("state.vscdb");
    }

    @Test
    @Timeout(120)
    void noDamageMakesACheckpointFail() throws IOException {
        Random random = new Random(7);
        for (Supplier<Path> layout : new Fixtures(repository).layouts().values()) {
            Path file = layout.get();
            byte[] bytes = Files.readAllBytes(file);
            for (int flips = 1 + bytes.length / 2000; flips > 0; flips--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            }
            Files.write(file, bytes);
        }

        assertThat(repository.rekal("checkpoint").exitCode()).isZero();
    }

    @Test
    void aDatabaseThatAVariableNamesIsNotSaidToBeMissing() throws IOException {
        Path database = new Fixtures(repository).openCode();
        Path moved = Files.move(database, repository.home.resolve("work.db"));
        SafeFiles.delete(database.resolveSibling(""));
        repository.variables.put("OPENCODE_DB", moved.toString());
        repository.checkpoint();

        assertThat(repository.rekal("status").out()).contains("1 transcript in ~/work.db");
    }
}
