package rekal.cli;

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
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;

/** Codex reverts a thread by starting another rollout, which names the part of an earlier one that it keeps. */
class CodexRevertTest extends InRepository {
    private List<String> rewound() {
        repository.checkpoint();
        return repository.rows("SELECT content FROM turns WHERE abandoned AND role = 'human' ORDER BY content");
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
    void revertsAddUpWhereverTheRolloutsLie(boolean capturedInBetween) throws IOException {
        CodexRollout first = repository.codex().meta();
        say(first, "one");
        Map<String, Object> beforeTwo = say(first, "two");
        Map<String, Object> beforeThree = say(first, "three");
        say(repository.codex().meta("forked_from_id", first.id, "history_base", beforeTwo), "in a fork");
        if (capturedInBetween) {
            assertThat(rewound()).isEmpty();
        }

        CodexRollout second = first.reverted(beforeThree);
        say(second, "four");
        CodexRollout third = first.reverted(say(second, "five"));
        say(third, "six");
        archive(first.file, repository.home);
        assertThat(rewound()).containsExactly("five", "three");

        say(first.reverted(beforeTwo), "seven");
        assertThat(rewound()).containsExactly("five", "four", "six", "three", "two");
        archive(second.file, repository.home);
        assertThat(rewound()).containsExactly("five", "four", "six", "three", "two");

        first.reverted(null);
        assertThat(rewound()).containsExactly("five", "four", "one", "seven", "six", "three", "two");
        assertThat(repository.rows("SELECT count(*) FROM turns")).containsExactly("16");
    }
}
