package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.InEngineRepository;
import rekal.engine.Installation;
import rekal.engine.StatusCheck;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.RandomSessions;

/** A transcript cut at any bytes, and captured piece by piece, gives the rows and the search that one capture gives. */
class PiecewiseCaptureTest extends InEngineRepository {
    private static final List<String> CONTENT = List.of(
            "SELECT native_id, actor_type, title, turn_index, role, content, ts, t.branch, abandoned FROM turns t JOIN sessions s ON s.id = session_id ORDER BY ALL",
            "SELECT call_order, turn_index, ts, tool, path, cmd_prefix, outcome, error FROM tool_calls ORDER BY ALL",
            "SELECT model, input_tokens, output_tokens FROM token_usage ORDER BY ALL",
            "SELECT printed_hash, subject, turn_index FROM session_commits ORDER BY ALL",
            "SELECT path, line_hash FROM written_lines ORDER BY ALL");

    @Test
    @Tag("long")
    void givesTheSameLedgerAndTheSameSearch() throws IOException {
        compare(1, 4);
    }

    @Tag("long")
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void alsoInManyPieces(long seed) throws IOException {
        compare(seed, 12);
    }

    private void compare(long seed, int cuts) throws IOException {
        Random random = new Random(seed);
        Fixtures fixtures = new Fixtures(repository);
        Path file = seed % 3 == 0 ? RandomSessions.codex(fixtures, random) : RandomSessions.claude(fixtures, random);
        byte[] bytes = Files.readAllBytes(file);
        for (int cut : RandomSessions.cuts(bytes.length, cuts, random)) {
            Sandbox.write(file, Arrays.copyOf(bytes, cut));
            assertThat(repository.checkpoint().warnings()).isEmpty();
        }
        List<Object> piecewise = content();

        repository.withEngine(engine -> new Installation(engine).clean(true));
        repository.init();

        assertThat(piecewise).isEqualTo(content());
        assertThat(repository.rows(CONTENT.getFirst())).hasSizeGreaterThan(20);
    }

    private List<Object> content() {
        List<Object> content =
                new ArrayList<>(CONTENT.stream().map(repository::rows).toList());
        for (SearchResult.Hit hit :
                repository.search(SearchRequest.of("réponse step")).hits()) {
            content.add(hit.score() + hit.passages().getFirst().snippet());
        }
        content.add(
                repository.withEngine(engine -> new StatusCheck(engine).run().passages()));
        return content;
    }
}
