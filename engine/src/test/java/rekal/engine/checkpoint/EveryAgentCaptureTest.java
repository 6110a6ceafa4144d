package rekal.engine.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.Progress;
import rekal.engine.InEngineRepository;
import rekal.engine.importer.Importer;
import rekal.index.link.Evidence;
import rekal.search.why.Explanation;
import rekal.search.why.WhyRequest;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.GrowingTranscript;

/** The path from each reader into the ledger's rows. What a reader makes of its files is tested with that reader. */
class EveryAgentCaptureTest extends InEngineRepository {
    /** Each of these holds the same session as another layout of its agent, and so is captured apart from that. */
    private static final Set<String> TWINS = Set.of("cursor transcript", "gemini-cli object", "opencode storage");

    private static final String EXCHANGE = String.join(";", Fixtures.TURNS);

    /** For each session, its source and the values that a query selects of it. */
    private List<String> bySession(String value, String from) {
        return repository.rows("SELECT s.source, " + value + " FROM sessions s JOIN " + from
                + " t ON t.session_id = s.id GROUP BY s.id, s.source");
    }

    private List<String> conversations() {
        return bySession("string_agg(role || '|' || content, ';' ORDER BY turn_index)", "turns");
    }

    private List<String> failures() {
        return bySession(
                "string_agg(cmd_prefix || contains(error, '" + Fixtures.FAILURE + "'))",
                "(FROM tool_calls WHERE outcome <> 'ok')");
    }

    private static String[] eachSourceWith(Collection<String> layouts, String value) {
        return layouts.stream()
                .map(layout -> layout.split(" ")[0] + "|" + value)
                .toArray(String[]::new);
    }

    private void importAll(List<GrowingTranscript> transcripts) {
        Importer importer = new Importer(repository.open(), UTF_8, _ -> {});
        transcripts.forEach(transcript -> importer.run(transcript.file()));
    }

    private static <T> List<T> writeAll(Map<String, Supplier<T>> layouts) {
        return layouts.values().stream().map(Supplier::get).toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLayoutIsCapturedOnceAndLinkedToItsLine(boolean twins) {
        Map<String, Supplier<Path>> layouts = new Fixtures(repository).layouts();
        layouts.keySet().removeIf(layout -> TWINS.contains(layout) != twins);
        List<String> commits = writeAll(layouts).stream()
                .map(transcript -> repository.commitText("a.txt", Fixtures.lineOf(transcript) + "\n"))
                .toList();

        assertThat(repository.checkpoint().problems()).isEmpty();
        assertThat(repository.checkpoint().sessions()).isZero();

        assertThat(conversations()).containsExactlyInAnyOrder(eachSourceWith(layouts.keySet(), EXCHANGE));
        assertThat(bySession("string_agg(path)", "written_lines"))
                .containsExactlyInAnyOrder(eachSourceWith(layouts.keySet(), "a.txt"));
        assertThat(repository.everythingStored()).doesNotContain("swordfish", "delay = ");
        List<Explanation.Source> writers = repository.with(rekal -> commits.stream()
                .map(commit -> rekal.why(new WhyRequest("a.txt:1", commit, 1), Progress.NONE))
                .map(answer -> answer.explanation().sessions().getFirst())
                .toList());
        assertThat(writers)
                .allMatch(writer -> writer.evidence().contains(Evidence.LINES))
                .map(writer -> writer.turns().getFirst().place().sessionId())
                .containsExactlyInAnyOrderElementsOf(repository.rows("SELECT id FROM sessions"));
    }

    @Test
    void aSessionThatGrowsAndIsImportedTooHasEachRowOnce() {
        Map<String, Supplier<GrowingTranscript>> layouts = new Fixtures(repository).growingLayouts();
        List<GrowingTranscript> transcripts = writeAll(layouts);
        repository.checkpoint();
        assertThat(failures()).containsExactlyInAnyOrder(eachSourceWith(layouts.keySet(), Fixtures.COMMAND + true));
        List<String> calls = repository.rows("SELECT id FROM tool_calls ORDER BY id");

        transcripts.forEach(transcript -> transcript.grow().run());
        repository.checkpoint();
        importAll(transcripts);

        assertThat(conversations())
                .containsExactlyInAnyOrder(eachSourceWith(layouts.keySet(), EXCHANGE + ";human|" + Fixtures.FOLLOW_UP));
        assertThat(repository.rows("SELECT id FROM tool_calls ORDER BY id")).isEqualTo(calls);
    }

    @Test
    void anotherRepositorysConversationsAreLeftAloneUntilTheyAreImported() {
        Path other = repository.newRepository(repository.folder.resolveSibling(repository.folder.getFileName() + "-x"));
        Fixtures elsewhere = new Fixtures(repository.home, other);
        Sandbox.write(repository.folder.resolve("x/file"), "");
        Map<String, Supplier<Path>> fixed = elsewhere.layouts();
        Map<String, Supplier<GrowingTranscript>> growing = elsewhere.growingLayouts();
        fixed.keySet().removeAll(growing.keySet());
        writeAll(fixed);
        List<GrowingTranscript> transcripts = writeAll(growing);

        assertThat(repository.capturedTurns()).isEmpty();

        importAll(transcripts);
        assertThat(conversations()).containsExactlyInAnyOrder(eachSourceWith(growing.keySet(), EXCHANGE));
        assertThat(failures()).containsExactlyInAnyOrder(eachSourceWith(growing.keySet(), Fixtures.COMMAND + true));
    }

    @Test
    void aRemoteChatIsCapturedIfItEditsAFileHere() {
        Fixtures fixtures = new Fixtures(repository);
        CopilotChatFiles.chatObject(fixtures);
        fixtures.write(
                CopilotChatFiles.WORKSPACE + "chatSessions/c.json",
                "{'sessionId':'c','requests':[{'requestId':'r1','message':{'text':'swordfish'},'result':{}}]}");
        fixtures.write(
                CopilotChatFiles.WORKSPACE + "workspace.json", "{'folder':'vscode-remote://ssh-remote%2Bh$ROOT'}");

        assertThat(repository.capturedTurns()).isEqualTo(Fixtures.TURNS);
    }
}
