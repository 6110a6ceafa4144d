package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.ReaderTestCase;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;

/** Codex reverts a thread by starting another rollout, which names the part of an earlier one that it keeps. */
class RevertsTest extends ReaderTestCase {
    /** The prompts that have been taken back so far, in alphabetical order. */
    private List<String> rewound() {
        return read().everUndone().stream()
                .filter(text -> !text.startsWith("Done"))
                .sorted()
                .toList();
    }

    /** Adds an exchange, and returns the place before it. */
    private static Map<String, Object> say(CodexRollout rollout, String prompt) {
        Map<String, Object> before = object(
                "thread_id",
                rollout.id,
                "end_byte_offset",
                rollout.file.toFile().length());
        rollout.turn().exchange(prompt, "Done with " + prompt);
        return before;
    }

    private static void archive(Path rollout, Path home) throws IOException {
        Sandbox.write(
                home.resolve(".codex/archived_sessions").resolve(rollout.getFileName() + ".zst"),
                Zstd.compress(Files.readAllBytes(rollout)));
        Files.delete(rollout);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void revertsAddUpWhereverTheRolloutsLie(boolean readInBetween) throws IOException {
        CodexRollout first = fixtures.codex().meta();
        say(first, "one");
        Map<String, Object> beforeTwo = say(first, "two");
        Map<String, Object> beforeThree = say(first, "three");
        say(fixtures.codex().meta("forked_from_id", first.id, "history_base", beforeTwo), "in a fork");
        if (readInBetween) {
            assertThat(rewound()).isEmpty();
        }

        CodexRollout second = first.reverted(beforeThree);
        say(second, "four");
        CodexRollout third = first.reverted(say(second, "five"));
        say(third, "six");
        archive(first.file, fixtures.home);
        assertThat(rewound()).containsExactly("five", "three");

        say(first.reverted(beforeTwo), "seven");
        assertThat(rewound()).containsExactly("five", "four", "six", "three", "two");
        archive(second.file, fixtures.home);
        assertThat(rewound()).containsExactly("five", "four", "six", "three", "two");

        first.reverted(null);
        assertThat(rewound()).containsExactly("five", "four", "one", "seven", "six", "three", "two");
        assertThat(read().turns()).hasSize(16);
    }
}
