package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

class ImportCommandTest extends InRepository {
    private static final String OPENING = "User: Please review my changes\nAssistant: Which ones?\n";
    private static final String CACHE = OPENING + "User: The cache\nAssistant: Done\n";
    private static final String CLOCK = OPENING + "User: The clock\nAssistant: Done\n";

    private String saved(byte[] content) {
        return Sandbox.write(Sandbox.unchecked(() -> Files.createTempFile(repository.home, "log", "")), content)
                .toString();
    }

    private String importing(String text) {
        return repository.answering(text, "import", "-").succeeded().out();
    }

    private List<String> sessions() {
        return repository.rows(
                "SELECT string_agg(content, '/' ORDER BY turn_index) AS said FROM turns GROUP BY session_id ORDER BY said");
    }

    @Test
    void aFileSavedInAnotherWayAddsNothingAndIsFoundAsAnImport() {
        String text = "User: Why is the café closed today?\nAssistant: It is Monday.\n";

        assertThat(importing(text)).contains("2 turns in 1 session");
        assertThat(repository
                        .rekal("import", saved(text.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16)))
                        .out())
                .contains("nothing new");
        assertThat(repository.found("cafe", "--source", "import")).hasSize(1);
    }

    @Test
    void aLongerCopyAddsItsNewTurnsAndAnotherConversationIsItsOwn() {
        String opening = "User: hi\nAssistant: Hello\nUser: please mend the cache\nAssistant: Done\n";
        importing(opening);

        assertThat(importing(
                        opening + "User: hi\n```\nAssistant: quoted\n```\nAssistant: token=ghp_" + "a1B2".repeat(9)))
                .contains("2 turns in 1 session");
        assertThat(importing(opening.replace("cache", "clock"))).contains("4 turns in 1 session");
        assertThat(repository.rows("FROM sessions")).hasSize(2);
        assertThat(repository.everythingStored()).doesNotContain("ghp_");
    }

    @Test
    @Tag("long")
    void logsThatPartAreTwoSessionsAndEachGrowsByItself() {
        repository
                .rekal("import", saved(CACHE.getBytes(UTF_8)), saved(CLOCK.getBytes(UTF_8)))
                .succeeded();

        assertThat(importing(CLOCK + "User: Thanks\n")).contains("1 turn in 1 session");
        assertThat(importing(CACHE + "User: Thanks\nAssistant: You are")).contains("2 turns in 1 session");
        assertThat(importing(OPENING + "User: Thanks\n")).contains("3 turns in 1 session");
        assertThat(importing(CACHE + "User: Thanks\nAssistant: You are welcome"))
                .contains("1 turn in 1 session");
        for (String again : List.of(OPENING, CACHE, CLOCK, CACHE + "User: Thanks\nAssistant: You are welcome")) {
            assertThat(importing(again)).contains("nothing new");
        }
        assertThat(sessions())
                .containsExactly(
                        "Please review my changes/Which ones?/Thanks",
                        "Please review my changes/Which ones?/The cache/Done/Thanks/You are/You are welcome",
                        "Please review my changes/Which ones?/The clock/Done/Thanks");
    }

    @Test
    void conversationsOfOneFileWithOneFirstTimeStayApart() {
        String line = "{'messages':[{'role':'user','content':'hi','timestamp':'2026-03-04 10:15'},"
                + "{'role':'assistant','content':'%s'},{'role':'user','content':'bye'}]}\n";
        String both = (line.formatted("One") + line.formatted("Two") + line.formatted("One")).replace('\'', '"');

        assertThat(importing(both)).contains("6 turns in 2 sessions");
        assertThat(importing(line.formatted("Two").replace('\'', '"'))).contains("nothing new");
        assertThat(sessions()).containsExactly("hi/One/bye", "hi/Two/bye");
    }

    @Test
    void anAgentsTranscriptsWithNoIdsStayApart() {
        String record = "{\"role\":\"%s\",\"message\":{\"content\":[{\"type\":\"text\",\"text\":\"%s\"}]}}\n";
        Function<String, String> transcript = request -> record.formatted("user", "<user_query>Review</user_query>")
                + record.formatted("assistant", "Which?")
                + record.formatted("user", "<user_query>" + request + "</user_query>");

        assertThat(importing(transcript.apply("Cache"))).contains("(cursor): 3 turns");
        assertThat(importing(transcript.apply("Clock"))).contains("(cursor): 3 turns");
        assertThat(importing(transcript.apply("Clock"))).contains("nothing new");
        assertThat(sessions()).containsExactly("Review/Which?/Cache", "Review/Which?/Clock");
    }

    @Test
    @Tag("long")
    void aForgottenLogIsStillKnown() {
        importing(CACHE);
        importing(CLOCK);
        repository
                .rows("SELECT id FROM sessions")
                .forEach(id -> repository.rekal("forget", id, "--yes").succeeded());

        assertThat(importing(CLOCK) + importing(CACHE)).doesNotContain("turn");
        assertThat(repository.everythingStored()).doesNotContain("The clock", "The cache");
    }

    @Test
    void aRenamedTranscriptFromAnotherMachineIsItsSessionWithPathsFromHere() {
        ClaudeTranscript session = repository
                .claude(Path.of("/elsewhere/app"))
                .human("Cap the delay")
                .edit(Path.of("/elsewhere/app/src/a.txt"), Fixtures.LINE);
        repository
                .rekal("import", saved(Sandbox.read(session.file).getBytes(StandardCharsets.UTF_16)))
                .succeeded();
        repository.commitText("src/a.txt", Fixtures.LINE + "\n");

        assertThat(repository.rows("SELECT source, native_id FROM sessions"))
                .containsExactly("claude-code|" + session.id);
        assertThat(repository.rekal("why", "src/a.txt:1").out()).contains("Cap the delay");
    }

    @Test
    void theGoToolsCopiesCollapseAndACapturedSessionIsSkipped() throws Exception {
        ClaudeTranscript captured = repository.claude();
        captured.time = Instant.parse("2026-01-05T10:00:00Z");
        captured.human("already here");
        repository.checkpoint();
        Path file = repository.home.resolve("data.db");
        Properties offline = new Properties();
        offline.putAll(Map.of("autoinstall_known_extensions", "false", "autoload_known_extensions", "false"));
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + file, offline)) {
            new Fixtures(repository).sql(database, """
                    CREATE TABLE sessions AS FROM (VALUES (`a`, 1), (`b`, 2), (`c`, 3)) t(id, captured_at), (VALUES (`old@example.com`, `topic`)) u(user_email, branch);
                    CREATE TABLE turns (session_id TEXT, turn_index INT, role TEXT, content TEXT, ts TIMESTAMP);
                    INSERT INTO turns VALUES (`a`, 0, `human`, `$REQUEST`, `2026-01-01`), (`b`, 0, `human`, `$REQUEST`, `2026-01-01`),
                      (`b`, 1, `assistant`, `$ANSWER`, `2026-01-02`), (`c`, 0, `human`, `already here`, `2026-01-05 10:00:00`);
                    CREATE TABLE tool_calls AS FROM (VALUES (`a`), (`b`)) t(session_id), (VALUES (0, `Edit`, `a.txt`, ``)) u(call_order, tool, path, cmd_prefix);
                    """);
        }

        assertThat(repository
                        .rekal("import", file.toString(), file.toString())
                        .succeeded()
                        .out())
                .contains("2 turns in 1 session", "nothing new");
        assertThat(repository.rows("SELECT user_email, branch FROM sessions WHERE source = 'import'"))
                .containsExactly("old@example.com|topic");
        assertThat(repository.rows("SELECT path, is_edit FROM tool_calls")).containsExactly("a.txt|true");
    }

    @Test
    void anEncodingWithNoMarkIsRefusedUntilItIsNamed() {
        String log = saved("User: Почини кэш\n".getBytes(Charset.forName("KOI8-R")));

        Output refused = repository.rekal("import", log);
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.err()).contains("--encoding").hasLineCount(1);
        assertThat(repository.rekal("import", "--encoding", "klingon", log).err())
                .contains("knows no 'klingon'");

        repository.rekal("import", "--encoding", "KOI8-R", log).succeeded();
        byte[] piped = "User: 请修复缓存\n".getBytes(Charset.forName("GBK"));
        repository
                .reading(new ByteArrayInputStream(piped), "import", "--encoding", "GBK", "-")
                .succeeded();
        assertThat(sessions()).containsExactly("Почини кэш", "请修复缓存");
    }

    @Test
    void whatCannotBeReadIsNamedWithTheCauseAndTheRestGoesOn() {
        String noTurns = saved("{\"type\":\"summary\",\"leafUuid\":\"x\"}\n".getBytes(UTF_8));

        Output output = repository.answering("Caller: hi\nUser: hello", "import", "missing.md", ".", noTurns, "-");

        assertThat(output.err())
                .contains(
                        "missing.md: there is no such file",
                        "a folder",
                        "claude-code's format, but has no turns",
                        "'Caller:'");
        assertThat(repository.capturedTurns()).containsExactly("human|hello");
    }
}
