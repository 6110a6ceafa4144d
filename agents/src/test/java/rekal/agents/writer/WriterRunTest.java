package rekal.agents.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.testkit.Needs;

class WriterRunTest {
    /** It leaves the prompt in a file, and an orphan that holds a pipe open. Whoever reads that pipe waits until the orphan has ended. */
    private static final String HANG = "cat >prompt; (sh -c 'echo \"$PWD\"; exec sleep 600' >\"$0\" &); sleep 600";

    private static final Duration AMPLE = Duration.ofMinutes(2);

    @TempDir
    Path directory;

    /** A process for a test to kill. */
    public static void main(String[] arguments) throws IOException {
        answer(AMPLE, "", HANG, arguments[0]);
    }

    private static String answer(Duration limit, String prompt, String... script) throws IOException {
        Environment environment = new Environment(
                Path.of("/"), Map.of("PATH", "/usr/bin:/bin", "LOGIN", "made-up", "GIT_INDEX_FILE", "/repo/index"));
        try (WriterRun run = new WriterRun(environment, limit)) {
            return run.answer(
                    Stream.concat(Stream.of(WriterRun.SHELL, "-c"), Stream.of(script))
                            .toList(),
                    prompt);
        }
    }

    @Test
    void aProgramGetsThePromptAndOnlyItsVariablesInAnEmptyFolderThatIsThenDeleted() throws IOException {
        String prompt = "ü".repeat(200_000);

        List<String> lines = answer(AMPLE, prompt, "pwd; echo \"$LOGIN$GIT_INDEX_FILE$HOME\"; ls -A; cat")
                .lines()
                .toList();

        assertThat(lines).hasSize(3).endsWith("made-up", prompt);
        assertThat(Path.of(lines.getFirst()).getParent()).doesNotExist();
    }

    @Test
    void aFailureIsTheLineThatTellsMost() {
        Map.of(
                        "echo 'warning: slow' >&2; echo 'Not logged in'; exit 1", "exit code 1: Not logged in",
                        "printf '\\033[91mError: \\033[0mrate limit\\n  at main\\n' >&2; exit 2",
                                "exit code 2: Error: rate limit",
                        "yes", "more than the limit of 1 MiB.")
                .forEach((script, message) -> assertThatThrownBy(() -> answer(AMPLE, "", script))
                        .isInstanceOf(RekalException.class)
                        .hasMessageEndingWith(message));
    }

    @Test
    @Tag("long")
    void aHangEndsAtTheLimit() {
        assertThatThrownBy(() -> answer(Duration.ofSeconds(1), "", "echo early; sleep 600"))
                .hasMessageContaining("did not end within 1 s");
    }

    @Test
    @Timeout(120)
    @Needs("setsid")
    void anInterruptLeavesNoProcessAndNoFile() throws Exception {
        Path pipe = pipe();
        FutureTask<String> call = new FutureTask<>(() -> answer(AMPLE, "prompt", HANG, pipe.toString()));
        Thread caller = Thread.ofPlatform().start(call);

        Path folder = endOnceStarted(pipe, caller::interrupt);

        assertThatThrownBy(call::get).hasMessageContaining("interrupted");
        assertThat(folder).doesNotExist();
    }

    @Test
    @Tag("long")
    @Timeout(120)
    @Needs("setsid")
    void aKillLeavesNoProcessAndNoFile() throws Exception {
        Path pipe = pipe();
        Process caller = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        WriterRunTest.class.getName(),
                        pipe.toString())
                .start();

        Path folder = endOnceStarted(pipe, caller::destroyForcibly);

        assertThat(caller.waitFor()).isNotZero();
        while (Files.exists(folder)) {
            Thread.sleep(Duration.ofMillis(20));
        }
    }

    private Path pipe() throws IOException, InterruptedException {
        Path pipe = directory.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        return pipe;
    }

    /** Returns the program's folder, when its orphan has ended. */
    private static Path endOnceStarted(Path pipe, Runnable ending) throws IOException {
        try (BufferedReader orphan = Files.newBufferedReader(pipe)) {
            Path folder = Path.of(orphan.readLine());
            assertThat(folder.resolve("prompt")).exists();
            ending.run();
            assertThat(orphan.readLine()).isNull();
            return folder;
        }
    }
}
