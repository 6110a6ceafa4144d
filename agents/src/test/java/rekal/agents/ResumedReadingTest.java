package rekal.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.RandomSessions;

/** A transcript that is cut at any bytes, and read piece by piece, gives what one reading gives. */
class ResumedReadingTest extends ReaderTestCase {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aRandomSession(long seed) throws IOException {
        Random random = new Random(seed);
        Path file = seed % 3 == 0 ? RandomSessions.codex(fixtures, random) : RandomSessions.claude(fixtures, random);

        assertThat(readInPieces(file, random)).isEqualTo(content(readAnew()));
        assertThat(read().turns()).hasSizeGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "antigravity steps",
                "copilot-chat events",
                "copilot-chat operations",
                "copilot-cli log",
                "droid log",
                "gemini-cli log",
                "kiro editor",
                "kiro log",
                "pi log"
            })
    void theLogOfAnotherAgent(String layout) throws IOException {
        Path file = fixtures.layouts().get(layout).get();

        assertThat(readInPieces(file, new Random(1))).isEqualTo(content(readAnew()));
    }

    private List<Object> readInPieces(Path file, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        for (int cut : RandomSessions.cuts(bytes.length, 40, random)) {
            Sandbox.write(file, Arrays.copyOf(bytes, cut));
            assertThat(read().problems()).noneMatch(problem -> problem.contains("damaged"));
        }
        return content(read());
    }

    private static List<Object> content(Events events) {
        return List.of(
                events.turnEvents().stream()
                        .map(turn -> turn.session().identity() + turn.time() + turn.branch() + turn.parent())
                        .toList(),
                events.turns(),
                events.keys(),
                events.calls(),
                events.errors(),
                events.written(),
                events.commits(),
                events.tokens(),
                events.titles());
    }
}
