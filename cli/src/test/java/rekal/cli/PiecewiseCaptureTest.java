package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;

/** A transcript cut at any bytes, and captured piece by piece, gives what one capture gives. */
class PiecewiseCaptureTest {
    private static final List<String> CONTENT = List.of(
            "SELECT native_id, actor_type, title, turn_index, role, content, ts, t.branch, abandoned FROM turns t JOIN sessions s ON s.id = session_id ORDER BY ALL",
            "SELECT call_order, turn_index, ts, tool, path, cmd_prefix, outcome, error FROM tool_calls ORDER BY ALL",
            "SELECT model, input_tokens, output_tokens FROM token_usage ORDER BY ALL",
            "SELECT printed_hash, subject, turn_index FROM session_commits ORDER BY ALL",
            "SELECT path, line_hash FROM written_lines ORDER BY ALL");

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void givesTheSameLedgerAndTheSameSearch(long seed, @TempDir Path directory) throws IOException {
        Random random = new Random(seed);
        TestRepository repository = TestRepository.initialized(directory);
        Path file = seed % 3 == 0 ? codex(repository, random) : claude(repository, random);
        byte[] bytes = Files.readAllBytes(file);

        for (int cut : IntStream.concat(random.ints(12, 0, bytes.length), IntStream.of(bytes.length - 1, bytes.length))
                .sorted()
                .toArray()) {
            Sandbox.write(file, Arrays.copyOf(bytes, cut));
            assertThat(repository.checkpoint()).doesNotContain("damaged");
        }
        List<Object> piecewise = content(repository);
        repository.rekal("clean", "--purge", "--yes").succeeded();
        repository.rekal("init").succeeded();

        assertThat(piecewise).isEqualTo(content(repository));
        assertThat(repository.rows(CONTENT.getFirst())).hasSizeGreaterThan(20);
    }

    private static List<Object> content(TestRepository repository) {
        List<Object> content =
                new ArrayList<>(CONTENT.stream().map(repository::rows).toList());
        content.add(repository.json("status").number("passages"));
        repository
                .json("search", "réponse", "step")
                .get("results")
                .items()
                .forEach(result -> content.add(result.get("score") + result.text("snippet")));
        return content;
    }

    private static Path claude(TestRepository repository, Random random) {
        ClaudeTranscript session = repository.claude().line(object("type", "ai-title", "aiTitle", "Early title"));
        String fork = null;
        for (int step = 0; step < 60; step++) {
            String text = "step " + random.nextInt(8) + " 再试 TOKEN=a1b2c3d4e5";
            switch (random.nextInt(11)) {
                case 0 -> session.human(text);
                case 1 -> session.queue("enqueue", text).assistant("busy").queue("remove", null);
                case 2 -> session.queue("enqueue", text).queue("remove", null).queuedCommand(text, "prompt");
                case 3 ->
                    session.queue("enqueue", text)
                            .assistant("busy")
                            .queue("dequeue", null)
                            .human(text);
                case 4 -> session.edit(repository.folder.resolve("f" + step), text + "\nline " + step);
                case 5 -> session.shell("git commit -qm 'Step " + step + "'", "");
                case 6 ->
                    session.response("msg_" + step, 2, object("type", "thinking"))
                            .response("msg_" + step, 50, object("type", "text", "text", text));
                case 7 ->
                    session.result(
                            session.call("ExitPlanMode", "plan", "# " + text),
                            "ok",
                            false,
                            "toolUseResult",
                            object("plan", "# " + text));
                case 8 -> {
                    session.last = fork = fork == null ? session.last : fork;
                    session.human("again " + step);
                }
                case 9 ->
                    session.human("task " + step, "isSidechain", true, "parentUuid", null)
                            .human("more", "isSidechain", true);
                default -> session.assistant("réponse 😀 ".repeat(1 + random.nextInt(120)));
            }
        }
        return session.file;
    }

    private static Path codex(TestRepository repository, Random random) {
        CodexRollout rollout = repository.codex().meta();
        for (int step = 0; step < 60; step++) {
            switch (random.nextInt(7)) {
                case 0 -> rollout.turn();
                case 1 -> rollout.tokens(100, 10, step);
                case 2 ->
                    rollout.custom(
                            "apply_patch",
                            "*** Begin Patch\n*** Add File: f\n+" + step + "\n*** End Patch",
                            "Success.");
                case 3 ->
                    rollout.function("exec_command", object("cmd", "git commit -m x"), "[main 1a2b3c4] Step " + step);
                case 4 -> rollout.message("assistant", "réponse");
                default -> rollout.exchange("step " + random.nextInt(2), "réponse");
            }
        }
        return rollout.file;
    }
}
