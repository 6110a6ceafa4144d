package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.store.SafeFiles;
import rekal.engine.Scenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

/** What an agent copies under new ids is stored once, with its original. */
class ForkedSessionsTest extends Scenario {
    private static final long START = 1_770_000_000_000L;
    private static final String CHAT = """
            {'sessionId':'gem','projectHash':'x','startTime':'$TIME'}
            {'id':'u1','type':'user','content':[{'text':'Rename it'}]}
            {'id':'g1','type':'gemini','content':'Sure?','model':'m'}
            {'id':'u2','type':'user','content':[{'text':'yes'}]}
            {'id':'g2','type':'gemini','content':'Done.','model':'m'}
            """;
    private static final String SUMMARY = """
            {'id':'s','type':'user','content':[{'text':'<state_snapshot>renamed</state_snapshot>'}]}
            {'id':'a','type':'gemini','content':[{'text':'Got it. Thanks for the additional context!'}]}
            """;
    private static final String KEPT = """
            {'id':'n1','type':'user','content':[{'text':'yes'}]}
            {'id':'n2','type':'gemini','content':[{'text':'Done.'}]}
            """;
    private static final String PATCH = "{'$patch':{'removeIds':['u1','g1','u2','g2']}}\n";

    private Fixtures fixtures;

    /** A prompt, and an answer that edits a file. */
    private record Exchange(int minute, String prompt) {
        long millis(int step) {
            return START + minute * 60_000L + step;
        }
    }

    @BeforeEach
    void makeFixtures() {
        fixtures = new Fixtures(repository);
    }

    /** Writes a session that began at a minute. {@code parent} is empty unless it is a fork. */
    private void session(String agent, String id, String parent, int minute, Exchange... exchanges) {
        switch (agent) {
            case "droid" -> droid(id, parent, exchanges);
            case "pi" -> pi(id, parent, minute, exchanges);
            case "cline" -> cline(id, parent, minute, exchanges);
            default -> openCode(agent, id, parent, minute, exchanges);
        }
    }

    private void openCode(String agent, String id, String parent, int minute, Exchange... exchanges) {
        String sql = """
                CREATE TABLE IF NOT EXISTS session (id TEXT, directory TEXT, title TEXT, time_created INTEGER, time_updated INTEGER);
                CREATE TABLE IF NOT EXISTS message (id TEXT, session_id TEXT, time_created INTEGER, data TEXT);
                CREATE TABLE IF NOT EXISTS part (id TEXT, message_id TEXT, session_id TEXT, data TEXT);
                INSERT INTO session VALUES (`%s`, `$ROOT`, `Walrus%s`, %d, %3$d);
                """.formatted(id, parent.isEmpty() ? "" : " (fork #1)", START + minute * 60_000L);
        fixtures.database(database(agent), sql);
        List.of(exchanges).forEach(exchange -> add(agent, id, exchange));
    }

    private static String database(String agent) {
        return ".local/share/" + agent + "/" + agent + ".db";
    }

    private void add(String agent, String id, Exchange exchange) {
        fixtures.database(database(agent), """
                INSERT INTO message VALUES (`%1$su`, `%2$s`, %3$d, `{'role':'user'}`),
                  (`%1$sa`, `%2$s`, %4$d, `{'role':'assistant','modelID':'m','tokens':{'input':10,'output':7}}`);
                INSERT INTO part VALUES (`%1$s1`, `%1$su`, `%2$s`, `{'type':'text','text':'%5$s'}`),
                  (`%1$s2`, `%1$sa`, `%2$s`, `{'type':'text','text':'Done.'}`),
                  (`%1$s3`, `%1$sa`, `%2$s`, `{'type':'tool','tool':'write','callID':'c','state':{'status':'completed','time':{'start':%6$d},'input':{'filePath':'a.txt','content':'a line'}}}`);
                """.formatted(
                id + exchange.minute, id, exchange.millis(1), exchange.millis(2), exchange.prompt, exchange.millis(3)));
    }

    private void droid(String id, String parent, Exchange... exchanges) {
        Path log = fixtures.write(
                ".factory/sessions/-repo/" + id + ".jsonl",
                "{'type':'session_start','id':'%s','title':'Walrus','cwd':'$ROOT'%s}\n"
                        .formatted(id, parent.isEmpty() ? "" : ",'parent':'" + parent + "','forkedAtMessageId':'a'"));
        for (Exchange exchange : exchanges) {
            fixtures.append(log, """
                    {'type':'message','id':'u%1$d','timestamp':'%2$s','message':{'role':'user','content':'%4$s'}}
                    {'type':'message','id':'a%1$d','timestamp':'%3$s','message':{'role':'assistant','content':[{'type':'text','text':'Done.'},\
                    {'type':'tool_use','id':'c%1$d','name':'Create','input':{'file_path':'$ROOT/a.txt','content':'a line'}}]}}
                    {'type':'message','id':'r%1$d','message':{'role':'user','content':[{'type':'tool_result','tool_use_id':'c%1$d','content':'ok'}]}}
                    """.formatted(
                            exchange.minute,
                            Instant.ofEpochMilli(exchange.millis(1)),
                            Instant.ofEpochMilli(exchange.millis(2)),
                            exchange.prompt));
        }
    }

    private Path pi(String id, String parent, int minute, Exchange... exchanges) {
        Path log = fixtures.write(
                ".pi/agent/sessions/x/1_" + id + ".jsonl",
                "{'type':'session','id':'%s','timestamp':'%s','cwd':'$ROOT'%s}\n"
                        .formatted(id, at(minute), parent.isEmpty() ? "" : ",'parentSession':'1_" + parent + ".jsonl'"));
        fixtures.append(log, "{'type':'session_info','name':'%s'}\n".formatted(parent.isEmpty() ? "Walrus" : "Fork"));
        for (Exchange exchange : exchanges) {
            fixtures.append(log, """
                    {'type':'message','timestamp':'%2$s','message':{'role':'user','content':'%4$s'}}
                    {'type':'message','timestamp':'%3$s','message':{'role':'assistant','model':'m','usage':{'input':10,'output':7},'content':[\
                    {'type':'text','text':'Done.'},{'type':'toolCall','id':'c%1$d','name':'write','arguments':{'path':'a.txt','content':'a line'}}]}}
                    {'type':'message','timestamp':'%3$s','message':{'role':'toolResult','toolCallId':'c%1$d'}}
                    """.formatted(
                            exchange.minute,
                            Instant.ofEpochMilli(exchange.millis(1)),
                            Instant.ofEpochMilli(exchange.millis(2)),
                            exchange.prompt));
        }
        return log;
    }

    private Path cline(String id, String parent, int minute, Exchange... exchanges) {
        String name = ".cline/data/sessions/" + id + "/" + id;
        String fork = "'fork':{'forkedFromSessionId':'%s','forkedAt':'%s'}".formatted(parent, at(minute));
        fixtures.write(
                name + ".json",
                "{'cwd':'$ROOT','started_at':'%s','metadata':{%s}}"
                        .formatted(at(minute), parent.isEmpty() ? "'title':'Walrus'" : fork));
        String messages = Stream.of(exchanges)
                .map(exchange -> """
                        {'id':'u%1$d','role':'user','ts':%2$d,'content':'%4$s'},
                        {'id':'a%1$d','role':'assistant','ts':%3$d,'metrics':{'inputTokens':10,'outputTokens':7},'content':[{'type':'text','text':'Done.'},
                        {'type':'tool_use','id':'c%1$d','name':'editor','input':{'path':'a.txt','new_text':'a line'}}]},
                        {'id':'r%1$d','role':'user','content':[{'type':'tool_result','tool_use_id':'c%1$d','content':'ok'}]}
                        """.formatted(exchange.minute, exchange.millis(1), exchange.millis(2), exchange.prompt))
                .collect(Collectors.joining(","));
        return fixtures.write(
                name + ".messages.json", "{'agent':'lead','sessionId':'%s','messages':[%s]}".formatted(id, messages));
    }

    private static Instant at(int minute) {
        return Instant.ofEpochMilli(START).plusSeconds(minute * 60L);
    }

    private void readAgain() {
        repository.tamper("UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')");
        SafeFiles.delete(repository.store().resolve("seen"));
    }

    private List<String> prompts() {
        repository.checkpoint();
        return repository.rows(
                "SELECT native_id, content FROM turns JOIN sessions s ON s.id = session_id WHERE role = 'human' ORDER BY ts, native_id");
    }

    @ParameterizedTest
    @CsvSource({"opencode,true", "kilo,false", "droid,true", "droid,false", "pi,true", "pi,false", "cline,true", "cline,false"})
    void forksHoldOnlyWhatTheyAdded(String agent, boolean capturedBetween) {
        Exchange first = new Exchange(0, "Cap it");
        Exchange second = new Exchange(1, "yes");
        Exchange third = new Exchange(3, "yes");
        session(agent, "original", "", 0, first, second);
        if (capturedBetween) {
            repository.checkpoint();
        }
        session(agent, "fork", "original", 2, first, second, third);
        session(agent, "second", "fork", 4, first, second, third, new Exchange(5, "Cap it"));
        session(agent, "unused", "original", 6, first, second);

        assertThat(prompts()).containsExactly("original|Cap it", "original|yes", "fork|yes", "second|Cap it");
        assertThat(repository.rows("SELECT outcome FROM tool_calls")).containsExactly("ok", "ok", "ok", "ok");
        assertThat(repository.rows("FROM result_records")).hasSize(4);
        assertThat(repository.rows("FROM turns WHERE NOT abandoned")).hasSize(8);
        assertThat(repository.rows("SELECT native_id FROM sessions WHERE title LIKE 'Walrus%'"))
                .containsExactly("original");
        assertThat(problems(repository)).isEmpty();
    }

    @Test
    void aForkThatGoesOnCountsItsOriginalsTokensNoMore() {
        Exchange first = new Exchange(0, "Cap it");
        session("opencode", "original", "", 0, first);
        session("opencode", "fork", "original", 2, first, new Exchange(3, "yes"));
        repository.checkpoint();
        add("opencode", "fork", new Exchange(4, "yes"));

        assertThat(prompts()).containsExactly("original|Cap it", "fork|yes", "fork|yes");
        assertThat(repository.rows("SELECT output_tokens FROM token_usage")).containsExactly("7", "7", "7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencode", "droid", "pi", "cline"})
    void aForkDoesNotBringBackWhatWasForgotten(String agent) {
        Exchange first = new Exchange(0, "Ask the walrus");
        session(agent, "original", "", 0, first);
        repository.checkpoint();
        forget(repository, new Unwanted.Session("original", null));
        session(agent, "fork", "original", 2, first, new Exchange(3, "Go on"));

        assertThat(prompts()).containsExactly("original|[FORGOTTEN]", "fork|Go on");
        assertThat(repository.everythingStored()).doesNotContainIgnoringCase("walrus");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pi", "cline"})
    void aForkKeepsWhatItsOriginalHadNotBeenCapturedWith(String agent) {
        Exchange first = new Exchange(0, "Cap it");
        session(agent, "original", "", 0, first);
        repository.checkpoint();
        session(agent, "fork", "original", 2, first, new Exchange(1, "More"), new Exchange(3, "Go on"));
        session(agent, "orphan", "gone", 6, new Exchange(5, "Rename it"), new Exchange(7, "yes"));

        assertThat(prompts())
                .containsExactly("original|Cap it", "fork|More", "fork|Go on", "orphan|Rename it", "orphan|yes");
    }

    @ParameterizedTest
    @CsvSource({"pi,true", "pi,false", "cline,true"})
    void aForkThatWasStoredWithoutItsOpeningDoesNotGainIt(String agent, boolean originalFirst) {
        Exchange first = new Exchange(0, "Cap it");
        Exchange own = new Exchange(3, "Go on");
        Runnable original = () -> session(agent, "original", "", 0, first, new Exchange(1, "As it was read"));
        Runnable fork = () -> session(agent, "fork", "original", 2, own);
        for (Runnable step : originalFirst ? List.of(original, fork) : List.of(fork, original)) {
            step.run();
            repository.checkpoint();
        }
        session(agent, "fork", "original", 2, first, new Exchange(1, "In other words"), own);
        readAgain();

        assertThat(prompts()).containsExactly("original|Cap it", "original|As it was read", "fork|Go on");
        assertThat(repository.rows("FROM tool_calls")).hasSize(3);
        assertThat(repository.rows("FROM token_usage")).hasSize(3);
        assertThat(repository.rows("FROM turns WHERE NOT abandoned")).hasSize(6);
        assertThat(problems(repository)).isEmpty();
    }

    @Test
    void twoForksAreNeverEachOthersOriginal() {
        Exchange first = new Exchange(0, "Cap it");
        Exchange second = new Exchange(3, "Go on");
        pi("fork", "gone", 2, second);
        repository.checkpoint();
        pi("later", "", 0, first, second);
        repository.checkpoint();
        pi("fork", "gone", 2, first, second);
        pi("later", "fork", 4, first, second);
        readAgain();
        repository.checkpoint();
        forget(repository, new Unwanted.Patterns());

        assertThat(prompts()).contains("later|Cap it", "fork|Go on");
    }

    @Test
    void aCopyIsKnownThoughItsFirstTurnHasNoTime() {
        Exchange first = new Exchange(0, "Cap it");
        for (Path file : List.of(
                cline("original", "", 0, first), cline("fork", "original", 2, first, new Exchange(3, "Go on")))) {
            Sandbox.write(file, Sandbox.read(file).replace("\"ts\":" + first.millis(1) + ",", ""));
        }

        assertThat(prompts()).containsExactly("original|Cap it", "fork|Go on");
    }

    @Test
    void theTokensOfACopyStopCountingOnceItIsKnown() {
        Exchange first = new Exchange(0, "Cap it");
        Exchange own = new Exchange(3, "Go on");
        pi("original", "", 0, first);
        // With its first turn in other words, and no mark of a fork, it is stored whole.
        pi("fork", "", 2, new Exchange(0, "Cap it, please"), own);
        repository.checkpoint();
        assertThat(repository.rows("FROM token_usage")).hasSize(3);

        pi("fork", "original", 2, new Exchange(0, "Cap it, please"), own);
        readAgain();
        repository.checkpoint();

        assertThat(repository.rows("FROM token_usage")).hasSize(2);
        assertValid(repository);
    }

    @Test
    void sessionsThatOnlyStartAlikeBothKeepTheirPrompt() {
        for (String id : List.of("one", "two")) {
            fixtures.write(".factory/sessions/-repo/" + id + ".jsonl", """
                    {'type':'session_start','id':'%1$s','cwd':'$ROOT'}
                    {'type':'message','id':'1','timestamp':'$TIME','message':{'role':'user','content':'Cap it'}}
                    {'type':'message','id':'2','timestamp':'2026-03-01T00:00:00Z','message':{'role':'assistant','content':'Way %1$s.'}}
                    """.formatted(id));
        }
        assertThat(prompts()).containsExactly("one|Cap it", "two|Cap it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'Done.'", "[{'type':'tool_use','id':'c','name':'Execute','input':{'command':'make'}}]"})
    void runsInParallelKeepTheirTurnsThoughTheyMeetAgain(String last) {
        for (String id : List.of("one", "two")) {
            fixtures.write(".factory/sessions/-repo/" + id + ".jsonl", """
                    {'type':'session_start','id':'%1$s','cwd':'$ROOT'}
                    {'type':'message','id':'1','timestamp':'2026-03-01T00:00:00Z','message':{'role':'user','content':'Cap it'}}
                    {'type':'message','id':'2','timestamp':'2026-03-01T00:00:01Z','message':{'role':'assistant','content':[{'type':'tool_use','id':'b','name':'Execute','input':{'command':'ls %1$s'}}]}}
                    {'type':'message','id':'3','timestamp':'2026-03-01T00:00:02Z','message':{'role':'assistant','content':'Way %1$s.'}}
                    {'type':'message','id':'4','timestamp':'2026-03-01T00:00:03Z','message':{'role':'assistant','content':%2$s}}
                    """.formatted(id, last));
        }
        assertThat(prompts()).containsExactly("one|Cap it", "two|Cap it");
        assertThat(repository.rows("SELECT content FROM turns")).contains("Way one.", "Way two.");
    }

    @Test
    void aForkIsKnownByItsTimesWhenItsOriginalsFileIsGone() {
        String copied = "{'type':'message','timestamp':'$TIME','message':{'role':'user','content':'Cap it'}}\n"
                + "{'type':'message','timestamp':'2026-02-20T00:00:00Z','message':{'role':'assistant','content':'Done.'}}\n";
        Path original = fixtures.write(
                ".pi/agent/sessions/x/1_one.jsonl", "{'type':'session','id':'one','cwd':'$ROOT'}\n" + copied);
        repository.checkpoint();
        Sandbox.unchecked(() -> Files.deleteIfExists(original));
        fixtures.write(
                ".pi/agent/sessions/x/2_two.jsonl",
                "{'type':'session','id':'two','timestamp':'2026-03-01T00:00:00Z','cwd':'$ROOT'}\n" + copied
                        + copied.replace("$TIME", "2026-03-01T00:00:01Z").replace("02-20", "03-02"));

        assertThat(prompts()).containsExactly("one|Cap it", "two|Cap it");
    }

    private Path chat(String records) {
        fixtures.write(".gemini/tmp/repo/.project_root", "$ROOT");
        return fixtures.write(".gemini/tmp/repo/chats/session-1.jsonl", records);
    }

    @Test
    void aCompressionIsNeitherStoredNorARewindWhereverACaptureCutsIt() {
        Path log = chat(CHAT);
        for (String line : (SUMMARY + KEPT + PATCH).lines().toList()) {
            repository.checkpoint();
            fixtures.append(log, line + "\n");
        }
        fixtures.append(log, "{'id':'u3','type':'user','content':[{'text':'yes'}]}\n");

        assertThat(repository.capturedTurns())
                .containsExactly(
                        "human|Rename it",
                        "assistant|Sure?",
                        "human|yes",
                        "assistant|Done.",
                        "summary|<state_snapshot>renamed</state_snapshot>",
                        "human|yes");
        assertThat(repository.rows("FROM turns WHERE abandoned")).isEmpty();
        assertThat(problems(repository)).isEmpty();
    }

    @Test
    void aRewindToAKeptTurnTakesBackItsOriginal() {
        chat(CHAT + KEPT + PATCH + "{'$rewindTo':'n1'}\n");

        assertThat(repository.capturedTurns()).hasSize(4);
        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned ORDER BY turn_index"))
                .containsExactly("yes", "Done.");
    }

    @Test
    void aKeptPromptIsNotStoredAgainInTheWordsThatTheModelSaw() {
        chat(CHAT + SUMMARY + KEPT.replace("yes", "The text of a command") + PATCH);

        assertThat(repository.capturedTurns()).hasSize(5).doesNotContain("human|The text of a command");
    }

    @Test
    void aPatchThatOnlyRemovesTakesNoAnsweredPromptForACopy() {
        chat(CHAT + KEPT.replace("'gemini'", "'gemini','model':'m'") + PATCH);

        assertThat(repository.capturedTurns()).hasSize(6);
    }
}
