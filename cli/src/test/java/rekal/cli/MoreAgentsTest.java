package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Each test puts every layout into one repository, since making a repository takes longer than reading them all. */
class MoreAgentsTest extends InRepository {
    private static final List<String> SOURCES = List.of(
            "antigravity", "cline", "cline", "copilot-chat", "copilot-chat", "copilot-chat", "droid", "kilo", "pi");

    private Fixtures fixtures;
    private MoreFixtures more;

    @BeforeEach
    void makeFixtures() {
        fixtures = new Fixtures(repository);
        more = new MoreFixtures(fixtures);
    }

    private List<MoreFixtures.Transcript> writeAll() {
        return more.layouts().values().stream().map(Supplier::get).toList();
    }

    private void importAll(List<MoreFixtures.Transcript> transcripts) {
        repository
                .rekal(Stream.concat(
                                Stream.of("import"),
                                transcripts.stream()
                                        .map(transcript -> transcript.file().toString()))
                        .toArray(String[]::new))
                .succeeded();
    }

    /** For each session, its source and the values that a query selects of it. */
    private List<String> bySession(String value, String from) {
        return repository.rows("SELECT s.source, " + value + " FROM sessions s JOIN " + from
                + " t ON t.session_id = s.id GROUP BY s.id, s.source ORDER BY s.source");
    }

    private static List<String> eachSourceWith(String value) {
        return SOURCES.stream().map(source -> source + "|" + value).toList();
    }

    private List<String> conversations() {
        return bySession("string_agg(role || '|' || content, ';' ORDER BY turn_index)", "turns");
    }

    private List<String> failures() {
        return bySession(
                "string_agg(cmd_prefix || contains(error, '" + MoreFixtures.FAILURE + "'))",
                "(FROM tool_calls WHERE outcome <> 'ok')");
    }

    @Test
    void everyLayoutIsCapturedOnceAndLinkedToItsLine() {
        List<MoreFixtures.Transcript> transcripts = writeAll();
        List<String> commits = transcripts.stream()
                .map(transcript -> repository.commitText("a.txt", MoreFixtures.lineOf(transcript.file()) + "\n"))
                .toList();
        repository.checkpoint();

        String exchange = String.join(";", Fixtures.TURNS);
        assertThat(conversations()).isEqualTo(eachSourceWith(exchange));
        assertThat(bySession("string_agg(path)", "written_lines")).isEqualTo(eachSourceWith("a.txt"));
        assertThat(failures()).isEqualTo(eachSourceWith(MoreFixtures.COMMAND + true));
        assertThat(bySession(
                        "concat_ws(' ', min(model), sum(input_tokens), sum(output_tokens), sum(cache_read_tokens))",
                        "token_usage"))
                .containsExactly(
                        "antigravity|m 0 0 0",
                        "cline|m 10 7 20",
                        "cline|m 10 7 20",
                        "copilot-chat|m 10 7 0",
                        "copilot-chat|m 10 7 0",
                        "droid|m 10 7 20",
                        "kilo|m 10 7 20",
                        "pi|m 10 7 20");
        assertThat(commits.stream()
                        .map(commit -> repository
                                .json("why", "a.txt:1", "--at", commit)
                                .get("reasons")
                                .items()
                                .getFirst())
                        .filter(reason -> reason.text("source").equals("written"))
                        .map(reason -> reason.text("session_id")))
                .containsExactlyInAnyOrderElementsOf(repository.rows("SELECT id FROM sessions"));
        assertThat(repository.everythingStored()).doesNotContain("swordfish", "delay = ");
        assertThat(repository.json("status").get("problems").items()).isEmpty();
        assertEachAgentsOwnResumeCommand();
        List<String> calls = repository.rows("SELECT id FROM tool_calls ORDER BY id");

        transcripts.forEach(transcript -> transcript.grow().run());
        repository.checkpoint();
        importAll(transcripts);

        assertThat(conversations()).isEqualTo(eachSourceWith(exchange + ";human|" + MoreFixtures.FOLLOW_UP));
        assertThat(repository.rows("SELECT id FROM tool_calls ORDER BY id")).isEqualTo(calls);
    }

    @Test
    void anotherRepositorysConversationsAreLeftAloneUntilTheyAreImported() {
        Path here = repository.folder;
        repository.folder = repository.newRepository(here.resolveSibling(here.getFileName() + "-x"));
        List<MoreFixtures.Transcript> transcripts = writeAll();
        repository.folder = here;

        assertThat(repository.capturedTurns()).isEmpty();

        importAll(transcripts);
        assertThat(conversations()).isEqualTo(eachSourceWith(String.join(";", Fixtures.TURNS)));
        assertThat(failures()).isEqualTo(eachSourceWith(MoreFixtures.COMMAND + true));
    }

    @Test
    void statusNamesEveryDamagedFile() {
        List<Path> files =
                writeAll().stream().map(MoreFixtures.Transcript::file).toList();
        files.forEach(file -> Sandbox.write(file, "{\"cut\":[\n\u0001 short\n"));

        assertThat(repository.capturedTurns()).isEmpty();
        assertThat(String.join("\n", repository.json("status").get("problems").texts()))
                .contains(files.stream()
                        .map(file -> file.getFileName().toString())
                        .toList());
    }

    @Test
    void aChatJoinsItsEventLogAndAnEditedRequestTakesBackTheFirst() {
        more.chatEvents("chat");
        repository.checkpoint();
        MoreFixtures.Transcript chat = more.chatOperations("chat");
        chat.grow().run();
        repository.checkpoint();
        fixtures.append(chat.file(), """
                {'kind':2,'k':['requests'],'i':1,'v':[{'requestId':'r3','message':{'text':'Log it instead'},'result':{},'response':[\
                {'value':'See '},{'kind':'inlineReference','inlineReference':{'path':'$ROOT/b.txt'}},{'value':'\\n```\\n'},\
                {'kind':'textEditGroup','uri':{'path':'$ROOT/b.txt'},'edits':[[{'text':'log(delay);'}]]},{'value':'\\n```\\n'}]}]}
                """);

        assertThat(repository.capturedTurns())
                .containsExactly(
                        Fixtures.TURNS.get(0),
                        Fixtures.TURNS.get(1),
                        "human|" + MoreFixtures.FOLLOW_UP,
                        "human|Log it instead",
                        "assistant|See b.txt");
        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned"))
                .containsExactly(MoreFixtures.FOLLOW_UP);
        assertThat(repository.rows("SELECT path FROM tool_calls WHERE is_edit"))
                .containsExactlyInAnyOrder("a.txt", "b.txt");
    }

    @Test
    void aForkHoldsOnlyWhatItAdded() {
        Path original = more.pi().file();
        String entries = Sandbox.read(original).split("\n", 2)[1];
        Path fork = fixtures.write(
                ".pi/agent/sessions/--repo--/2_pi-2.jsonl",
                "{'type':'session','id':'pi-2','timestamp':'2026-03-01T00:00:00Z','cwd':'$ROOT','parentSession':'"
                        + original + "'}\n" + entries);
        fixtures.append(
                fork,
                "{'type':'message','timestamp':'2026-03-01T00:00:01Z','message':{'role':'user','content':'Fork'}}\n");
        more.clineSession();
        fixtures.write(
                ".cline/data/sessions/18_b/18_b.json",
                "{'cwd':'$ROOT','metadata':{'fork':{'forkedFromSessionId':'17_a','forkedAt':'2026-03-01T00:00:00Z'}}}");
        fixtures.write(".cline/data/sessions/18_b/18_b.messages.json", """
                {'agent':'lead','sessionId':'18_b','messages':[{'id':'1','role':'user','ts':$MILLIS,'content':'$REQUEST'},
                {'id':'2','role':'user','ts':1780000000000,'content':'Fork'}]}""");
        repository.checkpoint();

        assertThat(
                        repository.rows(
                                "SELECT native_id, content FROM turns JOIN sessions s ON s.id = session_id WHERE role = 'human' ORDER BY native_id"))
                .containsExactly("17_a|" + Fixtures.REQUEST, "18_b|Fork", "pi-1|" + Fixtures.REQUEST, "pi-2|Fork");
    }

    private void assertEachAgentsOwnResumeCommand() {
        Map.of(
                        "agy-1",
                        "agy --conversation agy-1",
                        "pi-1",
                        "pi --session pi-1",
                        "17_a",
                        "cline --id 17_a",
                        "droid-1",
                        "droid --resume droid-1",
                        "ses_1",
                        "kilo --session ses_1")
                .forEach((id, command) -> {
                    Output output = repository
                            .rekal(
                                    "resume",
                                    repository
                                            .rows("SELECT id FROM sessions WHERE native_id = '" + id + "'")
                                            .getFirst())
                            .succeeded();
                    assertThat(output.out() + output.err()).contains(command);
                });
    }
}
