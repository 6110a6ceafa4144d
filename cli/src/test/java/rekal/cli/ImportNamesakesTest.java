package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Logs that open alike, and logs in other encodings. */
class ImportNamesakesTest extends InRepository {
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
    void anEncodingWithNoMarkIsRefusedUntilItIsNamed() {
        Map<String, String> said = Map.of(
                "Shift_JIS", "キャッシュを直して",
                "GBK", "请修复缓存",
                "windows-1252", "Le café est fermé",
                "KOI8-R", "Почини кэш",
                "UTF-16LE", "Mend the cache");
        said.forEach((encoding, words) -> {
            byte[] log = ("User: " + words + "\nAssistant: OK\n").getBytes(Charset.forName(encoding));
            Output refused = repository.rekal("import", saved(log));
            assertThat(refused.exitCode()).as(encoding).isEqualTo(2);
            assertThat(refused.err()).contains("--encoding");
            repository
                    .reading(new ByteArrayInputStream(log), "import", "--encoding", encoding, "-")
                    .succeeded();
        });
        String marked = saved("\uFEFFUser: Größe\nAssistant: OK\n".getBytes(Charset.forName("UTF-32LE")));
        repository.rekal("import", "--encoding", "shift_jis", marked).succeeded();

        assertThat(repository.rows("SELECT content FROM turns WHERE role = 'human'"))
                .containsAll(said.values())
                .contains("Größe")
                .hasSize(said.size() + 1);
        assertThat(repository.rekal("import", "--encoding", "klingon", marked).err())
                .contains("knows no 'klingon'");
    }
}
