package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class ImportTest extends InRepository {
    private static final List<String> TURNS =
            List.of("human|Why is the café closed today?", "assistant|It is Monday.\nModel: weekly");

    private Output importing(byte[] content) {
        return repository.rekal(
                "import",
                Sandbox.write(repository.home.resolve(UUID.randomUUID() + ".dat"), content)
                        .toString());
    }

    private Output importing(String template) {
        return importing(new Fixtures(repository).fill(template).getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "User: Why is the café closed today?\nAssistant: It is Monday.\nModel: weekly\n",
                "System: be brief\n\n**You:** Why is the café closed today?\n\n---\n\n**ChatGPT:** It is Monday.\nModel: weekly\n",
                "## 👤 User\n\nWhy is the café closed today?\n\n## Assistant\nIt is Monday.\nModel: weekly\n",
                "[{'role':'system','content':'x'},\n{'role':'user','content':'Why is the café closed today?'},\n{'role':'assistant','content':[{'type':'text','text':'It is Monday.\\nModel: weekly'}]}]",
                "{'role':'user','content':'Why is the café closed today?'}\n{'role':'assistant','content':'It is Monday.\\nModel: weekly'}\n"
            })
    void everyWayOfSavingAFileGivesTheSameSessionOnce(String template) {
        String text = template.replace('\'', '"');
        assertThat(importing(text.getBytes(UTF_8)).succeeded().out()).contains("2 turns in 1 session");

        for (byte[] saved : List.of(
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.getBytes(StandardCharsets.UTF_16),
                ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
                ("My chat\n\n" + text).getBytes(UTF_8),
                (text.contains("{")
                                ? text
                                : text.replace(" ", "\u00A0").replaceAll("(?m)^.+$", "\u001B[32m$0\u001B[0m"))
                        .getBytes(UTF_8),
                Pattern.compile("(?i)user|assistant|role|content")
                        .matcher(text)
                        .replaceAll(word -> word.group().toUpperCase(Locale.ROOT))
                        .getBytes(UTF_8))) {
            assertThat(importing(saved).succeeded().out()).contains("nothing new");
        }
        assertThat(repository.answering(text, "import", "-").succeeded().out()).contains("nothing new");
        assertThat(repository.capturedTurns()).isEqualTo(TURNS);
        assertThat(repository.found("cafe", "--source", "import")).hasSize(1);
    }

    @Test
    void labelsInsideATurnAreItsText() {
        importing("User: see\nuser: postgres\n  User: indented\nGitHub Copilot: rules\n- **User:** must exist\n")
                .succeeded();

        assertThat(repository.capturedTurns())
                .containsExactly(
                        "human|see\nuser: postgres\n  User: indented", "assistant|rules\n- **User:** must exist");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'uuid':'c','chat_messages':[{'sender':'human','text':'$REQUEST'},{'sender':'assistant','content':[{'text':'$ANSWER'}]}]}]",
                "[{'current_node':'b','mapping':{'b':{'parent':'a','message':{'author':{'role':'assistant'},'content':{'parts':['$ANSWER']}}},"
                        + "'a':{'parent':'b','message':{'author':{'role':'user'},'content':{'parts':['$REQUEST']}}}}}]",
                "## Prompt:\n$REQUEST\n## Response:\n$ANSWER"
            })
    void chatSitesExportsAreRead(String export) {
        importing(export).succeeded();

        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
    }

    @Test
    void aLongerCopyAddsItsNewTurnsAndAnotherConversationIsItsOwn() {
        String opening = "User: hi\nAssistant: Hello\nUser: please mend the cache\nAssistant: Done\n";
        importing(opening).succeeded();

        assertThat(importing(opening + "User: hi\n```\nAssistant: quoted\n```\nAssistant: token=ghp_"
                                + "a1B2".repeat(9))
                        .out())
                .contains("2 turns in 1 session");
        assertThat(importing(opening.replace("cache", "clock")).out()).contains("4 turns in 1 session");
        assertThat(repository.rows("FROM sessions")).hasSize(2);
        assertThat(repository.everythingStored()).doesNotContain("ghp_");
    }

    @Test
    void theDumpsOfAnAicfSessionBecomeOne() {
        String dump = "{'id':'d%d','sessionId':'s-1','checkpointNumber':1,'metadata':{'model':'m'},'messages':[%s]}";
        String first = "{'role':'user','content':'$REQUEST','timestamp':'2026-02-01 10:00:00+0100','tokens':4}";
        importing(dump.formatted(1, first)).succeeded();
        importing(dump.formatted(2, first + ",{'role':'assistant','content':'$ANSWER','timestamp':$MILLIS,'tokens':9}"))
                .succeeded();

        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
        assertThat(repository.rows("SELECT native_id, started_at FROM sessions"))
                .containsExactly("s-1|2026-02-01T09:00:00.000Z");
        assertThat(repository.rows("SELECT sum(input_tokens), sum(output_tokens) FROM token_usage WHERE model = 'm'"))
                .containsExactly("4|9");
    }

    @Test
    void aRenamedTranscriptFromAnotherMachineIsItsSessionWithPathsFromHere() {
        ClaudeTranscript session = repository
                .claude(Path.of("/elsewhere/app"))
                .human("Cap the delay")
                .edit(Path.of("/elsewhere/app/src/a.txt"), Fixtures.LINE);
        importing(Sandbox.read(session.file).getBytes(StandardCharsets.UTF_16)).succeeded();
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
    void aFileThatCannotBeReadIsNamedWithTheCauseAndTheOthersGoOn() {
        Map.of(
                        "",
                        "empty",
                        "some notes",
                        "User:",
                        "[{'role':'user','content':'x'",
                        "malformed",
                        "{'a':1}",
                        "no messages",
                        "\0\0\1\2\0\0\3\0x",
                        "not text")
                .forEach((text, cause) -> assertThat(importing(text)).satisfies(output -> {
                    assertThat(output.exitCode()).isEqualTo(2);
                    assertThat(output.err()).contains(cause).hasLineCount(1);
                }));
        Output output = repository.answering("User: hello", "import", "missing.md", ".", "-");

        assertThat(output.err()).contains("missing.md: there is no such file", "a folder");
        assertThat(repository.capturedTurns()).containsExactly("human|hello");
    }
}
