package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Environment;
import rekal.capture.Limit;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.testkit.Sandbox;

class OtherAgentsTest extends InRepository {
    private Fixtures fixtures;

    @BeforeEach
    void makeFixtures() {
        fixtures = new Fixtures(repository);
    }

    static Set<String> layouts() {
        return new Fixtures(null).layouts().keySet();
    }

    private String tokens() {
        return repository
                .rows(
                        "SELECT sum(input_tokens), sum(output_tokens), sum(cache_read_tokens), min(model) FROM token_usage")
                .getFirst();
    }

    private List<Path> filesOfAgents() {
        return Sandbox.filesIn(repository.home).stream()
                .filter(file -> !file.toString().matches(".*/\\.local/(share|state)/rekal/.*"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aConversationIsCapturedOnceAndLinkedToItsLine(String layout) {
        Path file = fixtures.layouts().get(layout).get();
        byte[] before = Sandbox.unchecked(() -> Files.readAllBytes(file));
        List<Path> files = filesOfAgents();
        repository.commitText("a.txt", Fixtures.LINE + "\n");

        assertThat(repository.checkpoint()).isEqualTo("rekal: 1 session(s) captured\n");
        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
        assertThat(repository.rows("SELECT path FROM tool_calls WHERE is_edit")).containsExactly("a.txt");
        assertThat(repository.rekal("why", "a.txt:1").succeeded().out()).contains(Fixtures.REQUEST, "evidence: lines");
        assertThat(repository.everythingStored()).doesNotContain("swordfish", Fixtures.LINE);
        assertThat(repository.json("status").get("agents").items())
                .filteredOn(agent -> agent.number("sessions") > 0)
                .map(agent -> agent.text("source") + agent.number("transcripts"))
                .containsExactly(layout.split(" ")[0] + 1);
        assertThat(repository.json("status").get("problems").items()).isEmpty();
        assertThat(file).hasBinaryContent(before);
        assertThat(filesOfAgents()).isEqualTo(files);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void anotherRepositorysConversationIsLeftAlone(String layout) {
        Path here = repository.folder;
        repository.folder = repository.newRepository(here.resolveSibling(here.getFileName() + "-x"));
        fixtures.layouts().get(layout).get();
        repository.folder = here;
        Sandbox.write(here.resolve("x/file"), "");

        assertThat(repository.capturedTurns()).isEmpty();
    }

    @Test
    void geminiTellsEachTurnOnceThroughTwinsCompactionsAndRewinds() {
        fixtures.geminiObject();
        Path log = fixtures.gemini();
        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
        assertThat(tokens()).isEqualTo("10|7|20|m");

        fixtures.append(log, """
                {'$set':{'messages':[{'id':'s','type':'user','content':[{'text':'<state_snapshot>capped</state_snapshot>'}]},\
                {'id':'n1','type':'user','content':[{'text':'$REQUEST'}]},{'id':'n2','type':'gemini','content':[{'text':'$ANSWER'}],'tokens':{'output':5}}]}}
                {'id':'u2','type':'user','content':'wrong'}
                {'$rewindTo':'u2'}
                {'id':'u3','type':'user','content':'$REQUEST'}
                """);

        assertThat(repository.capturedTurns())
                .hasSize(5)
                .startsWith(Fixtures.TURNS.toArray(String[]::new))
                .endsWith(
                        "summary|<state_snapshot>capped</state_snapshot>", "human|wrong", "human|" + Fixtures.REQUEST);
        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned")).containsExactly("wrong");
        assertThat(tokens()).isEqualTo("10|7|20|m");
    }

    @Test
    void copilotCountsOutputWithoutAShutdownAndTotalsOnce() {
        Path log = fixtures.copilot();
        repository.checkpoint();
        assertThat(tokens()).isEqualTo("0|7|0|m");

        fixtures.append(log, """
                {'type':'session.shutdown','id':'7','data':{'modelMetrics':{'m':{'usage':{'inputTokens':30,'outputTokens':7,'cacheReadTokens':20}}}}}
                {'type':'user.message','id':'8','agentId':'sub','data':{'content':'Count them','source':'agent-1'}}
                {'type':'session.shutdown','id':'9','data':{'modelMetrics':{'m':{'usage':{'inputTokens':45,'outputTokens':9,'cacheReadTokens':30}}}}}
                """);

        assertThat(repository.capturedTurns()).hasSize(3).contains("assistant|Count them");
        assertThat(repository.rows("SELECT native_id FROM sessions WHERE parent_session_id IS NOT NULL"))
                .containsExactly("sub");
        assertThat(tokens()).isEqualTo("15|9|30|m");
    }

    @Test
    void openCodeIsReadFromItsLogAndAcrossGenerations() throws Exception {
        fixtures.openCodeStorage();
        try (Connection database = fixtures.open(fixtures.openCode())) {
            assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
            fixtures.sql(database, """
                    INSERT INTO message VALUES (`m3`, `ses_1`, 3, `{'role':'assistant'}`);
                    INSERT INTO part VALUES (`p4`, `m3`, `ses_1`, `{'type':'text','text':'Half'}`);
                    """);
            assertThat(repository.capturedTurns()).endsWith("assistant|Half");
            fixtures.sql(database, """
                    UPDATE part SET data = `{'type':'text','text':'Half and more'}` WHERE id = `p4`;
                    CREATE TABLE session_v2 AS SELECT * FROM session;
                    INSERT INTO session_v2 VALUES (`ses_3`, NULL, `$ROOT`, `New`, 1780000000000, 1);
                    CREATE TABLE session_message (id TEXT, session_id TEXT, type TEXT, seq INTEGER, time_created INTEGER, data TEXT);
                    INSERT INTO session_message VALUES (`v1`, `ses_1`, `user`, 1, 0, `{'text':'$REQUEST'}`), (`v2`, `ses_1`, `user`, 2, 0, `{'text':'Go on'}`),
                      (`v3`, `ses_3`, `assistant`, 1, 0, `{'model':{'id':'n'},'content':[{'type':'text','text':'Second'}],'tokens':{'output':1}}`);
                    """);

            assertThat(repository.home.resolve(Fixtures.OPENCODE_FILE + "-wal")).isNotEmptyFile();
            assertThat(repository.capturedTurns())
                    .containsExactly(
                            Fixtures.TURNS.get(0),
                            Fixtures.TURNS.get(1),
                            "assistant|Half and more",
                            "human|Go on",
                            "assistant|Second");
        }
        assertThat(repository.rows("FROM tool_calls")).hasSize(1);
        assertThat(tokens()).isEqualTo("10|8|20|m");
    }

    @Test
    void cursorsTranscriptAndDatabaseAreOneSessionAndEveryLayoutIsFound() {
        Path transcript = fixtures.cursor();
        repository.checkpoint();
        fixtures.cursorDatabase();
        fixtures.append(transcript, "{'role':'user','message':{'content':'<user_query>$REQUEST</user_query>'}}\n");
        fixtures.write(
                fixtures.cursorFolder() + "flat.jsonl",
                "{'role':'user','message':{'content':'<user_query>flat</user_query>'}}\n");
        fixtures.write(
                fixtures.cursorFolder() + "old.txt",
                "user:\n<user_query>\nold\n</user_query>\n\nassistant:\nLooking.\n[Tool call] Read\n  path: b.txt\n[Tool result] Read\nSeen.\n");

        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder(
                        Fixtures.TURNS.get(0),
                        Fixtures.TURNS.get(1),
                        Fixtures.TURNS.get(0),
                        "human|flat",
                        "human|old",
                        "assistant|Looking.",
                        "assistant|Seen.");
        assertThat(repository.rows("SELECT path FROM tool_calls")).containsExactlyInAnyOrder("a.txt", "b.txt");
    }

    @Test
    void kirosOlderEditorIsFoundByItsEncodedFolder() {
        String folder = Base64.getUrlEncoder()
                .encodeToString(repository.folder.toString().getBytes(UTF_8))
                .replace('=', '_');
        fixtures.write(
                ".config/Kiro/User/globalStorage/kiro.kiroagent/workspace-sessions/" + folder + "/k.json",
                "{'history':[{'message':{'role':'user','content':[{'type':'text','text':'$REQUEST'}]}},{'message':{'role':'assistant','content':'$ANSWER'}}]}");

        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
    }

    @Test
    void aidersRunsAreSessionsThatGrowAndTheModelsHeadingsAreItsOwn() {
        Path history = fixtures.aider();
        String sha = repository.commitText("b.txt", "x\n");
        repository.checkpoint();
        fixtures.append(
                history,
                "> Commit " + sha.substring(0, 7)
                        + " Change b.txt  \n\n#### two  \n#### lines  \n\n#### A heading\n> a quote\nb.py\n<source>\nbody\n</source>\nc.py:\n```\nquoted\n```\n"
                        + "\n# aider chat started at 2026-02-03 10:00:00\n\n#### /run ls  \n");

        assertThat(repository.capturedTurns())
                .containsExactly(
                        Fixtures.TURNS.get(0),
                        Fixtures.TURNS.get(1),
                        "human|two\nlines",
                        "assistant|#### A heading\n> a quote\nc.py:\n```\nquoted\n```",
                        "human|!ls");
        assertThat(repository.rows("FROM sessions")).hasSize(2);
        assertThat(repository.rekal("why", sha).out()).contains("evidence: command");
        assertThat(tokens()).isEqualTo("2500|7|0|m");
    }

    @Test
    void statusNamesAFileInAFormatThatIsNotKnown() {
        String changed = "{'kind':'utterance','words':'hello'}\n{'kind':'utterance','words':'again'}\n";
        fixtures.write(".codex/sessions/rollout-1.jsonl", changed);
        fixtures.write(fixtures.cursorFolder() + "new.jsonl", changed);
        fixtures.append(repository.claude().file, changed);
        fixtures.write(
                ".copilot/session-state/started/events.jsonl",
                "{'type':'session.start','data':{'context':{'cwd':'$ROOT'}}}\n");
        fixtures.database(Fixtures.OPENCODE_FILE, "CREATE TABLE threads (id TEXT);\n");
        repository.checkpoint();
        repository.checkpoint();

        assertThat(repository.json("status").get("problems").texts())
                .hasSize(4)
                .allMatch(problem -> problem.contains("may have changed"));
        assertThat(repository.rekal("status").out()).contains("rollout-1.jsonl", "not found: ~/.gemini/tmp");
    }

    /** Mutates bytes, and swaps values for ones of other types. */
    @Test
    @Timeout(120)
    void noDamageMakesAReaderFail() throws IOException {
        List<Path> files = new ArrayList<>(
                fixtures.layouts().values().stream().map(Supplier::get).toList());
        files.add(repository
                .claude()
                .human("hello there")
                .edit(repository.folder.resolve("a"), "b")
                .shell("git commit -m x", "[main abcdef1] x")
                .file);
        files.add(repository.codex().meta().exchange("hello", "there").file);
        files.add(fixtures.write(
                "chat.md", "# Title\n\n**User:** $REQUEST\n```\nx\n```\n[2026-01-01 10:00] Assistant: $ANSWER\n"));
        files.add(fixtures.write(
                "chat.json",
                "{'sessionId':'s','messages':[{'role':'user','content':'$REQUEST','timestamp':$MILLIS,'tokens':3}]}"));
        List<String> values = List.of(
                "null",
                "[]",
                "{}",
                "-1",
                "1e99",
                "99999999999999999999",
                "true",
                "\"\"",
                "\"\\ud83d\"",
                "\"\\u0000\"",
                "[[null]]",
                "\"{\"",
                "[".repeat(3000));
        Pattern value = Pattern.compile("(?<=\":)(\"[^\"]*\"|\\d+|\\{[^{}]*}|\\[[^\\[\\]]*])");
        Random random = new Random(7);
        AtomicInteger events = new AtomicInteger();
        EventSink sink = _ -> events.incrementAndGet();
        for (Path file : files) {
            String original = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
            for (int round = 0; round < (original.startsWith("SQLite") ? 40 : 150); round++) {
                StringBuilder text = new StringBuilder(
                        original.startsWith("SQLite")
                                ? original
                                : value.matcher(original)
                                        .replaceAll(match -> Matcher.quoteReplacement(
                                                random.nextInt(12) == 0
                                                        ? values.get(random.nextInt(values.size()))
                                                        : match.group())));
                for (int flips = random.nextInt(3) * (1 + text.length() / 2000); flips > 0; flips--) {
                    text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(256));
                }
                Files.write(
                        file,
                        text.substring(0, random.nextInt(5) == 0 ? random.nextInt(text.length()) : text.length())
                                .getBytes(StandardCharsets.ISO_8859_1));
                readEverywhere(file, sink);
            }
        }

        assertThat(events).hasValueGreaterThan(5000);
        assertThat(repository.rekal("checkpoint").exitCode()).isZero();
    }

    /** These two are a reader's ways to name a cause. Any other exception is a fault. */
    private void readEverywhere(Path file, EventSink sink) {
        try {
            ImportFormats.read(ImportFile.of(file, "/", UTF_8), Agents.ALL, sink);
        } catch (IOException | Limit.Exceeded named) {
            assertThat(named).hasMessageMatching("(?s).+");
        }
        for (Agent agent : Agents.ALL) {
            Findings findings = new Findings();
            (agent.writesInWorkTree()
                            ? List.of(repository.folder)
                            : agent.folders(new Environment(repository.folder, repository.variables)))
                    .stream()
                            .filter(file::startsWith)
                            .forEach(folder -> agent.find(folder, List.of(repository.folder), findings));
            for (Findings.Found found : findings.files()) {
                try {
                    agent.read(found, Position.START, sink);
                } catch (IOException | Limit.Exceeded named) {
                    assertThat(named).hasMessageMatching("(?s).+");
                }
            }
        }
    }
}
