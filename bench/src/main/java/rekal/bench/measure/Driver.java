package rekal.bench.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.bench.corpus.Corpus;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** Runs programs in one corpus, with its home folder and nothing of the user's but the PATH and the model cache. */
public final class Driver implements AutoCloseable {
    /** A finished command. Memory is zero where the system has no {@code /proc}. */
    public record Run(double millis, double peakMegabytes, String output) {}

    private static final Duration MEMORY_POLL = Duration.ofMillis(25);

    private final Corpus corpus;
    private final String rekal;
    private final Map<String, String> variables;

    public Driver(Corpus corpus, String rekal) {
        this(corpus, rekal, Map.of());
    }

    private Driver(Corpus corpus, String rekal, Map<String, String> variables) {
        this.variables = variables;
        this.corpus = corpus;
        this.rekal = rekal;
    }

    public Corpus corpus() {
        return corpus;
    }

    public Path store() {
        return corpus.repository().resolve(".git/rekal");
    }

    public Run rekal(String... arguments) {
        return run(false, rekal, arguments);
    }

    /** Also watches the memory, which takes a little of the processor. */
    public Run watched(String... arguments) {
        return run(true, rekal, arguments);
    }

    /** The processor time of a command and of the programs that it waits for. */
    public double processorSeconds(String command) {
        // The shell's second line is its children's time, in user mode and in the kernel.
        String children = run("sh", "-c", "\"$0\" \"$1\" >/dev/null; times", rekal, command)
                .output()
                .lines()
                .toList()
                .getLast();
        return Pattern.compile("(\\d+)m([\\d.]+)s")
                .matcher(children)
                .results()
                .mapToDouble(time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
                .sum();
    }

    public Run run(String program, String... arguments) {
        return run(false, program, arguments);
    }

    /** A command that is to end with a usage error. */
    public Run refused(String... arguments) {
        return run(false, 2, builder(corpus.repository(), rekal, arguments));
    }

    /** With a text on stdin. */
    public Run feeding(String input, String... arguments) {
        return run(
                false,
                1,
                builder(corpus.repository(), rekal, arguments)
                        .redirectInput(Sandbox.write(corpus.folder().resolve("input"), input)
                                .toFile()));
    }

    /** Gives the hook one of Claude Code's events. The output is what the agent is told, and is empty if that is nothing. */
    public Run hook(Map<String, @Nullable Object> event) {
        Run run = feeding(JsonText.write(event), "hook", "--agent", "claude-code");
        return new Run(
                run.millis(),
                run.peakMegabytes(),
                JsonText.parse(run.output()).get("hookSpecificOutput").text("additionalContext"));
    }

    /** What a query gives in the column {@code n} of its only row. */
    public long number(String query) {
        return JsonText.parse(rekal("query", "--json", query).output()).number("n");
    }

    private Run run(boolean watched, String program, String... arguments) {
        return run(watched, 1, builder(corpus.repository(), program, arguments));
    }

    private Run run(boolean watched, int highestExitCode, ProcessBuilder builder) {
        Path output = corpus.folder().resolve("output");
        Path errors = corpus.folder().resolve("errors");
        builder.redirectOutput(output.toFile()).redirectError(errors.toFile());
        return Sandbox.unchecked(() -> {
            double peak = 0;
            long start = System.nanoTime();
            Process process = builder.start();
            while (watched && !process.waitFor(MEMORY_POLL)) {
                peak = Math.max(peak, megabytes(process.pid(), "VmHWM"));
            }
            int exitCode = process.waitFor();
            double millis = (System.nanoTime() - start) / 1e6;
            if (exitCode > highestExitCode) {
                throw new IOException(builder.command() + " failed: " + SafeFiles.read(errors));
            }
            return new Run(millis, peak, SafeFiles.read(output));
        });
    }

    /** Starts a program whose output is of no interest. Its errors are added to the corpus's {@code background.log}. */
    public Process start(Path folder, String program, String... arguments) {
        return Sandbox.unchecked(builder(folder, program, arguments)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        corpus.folder().resolve("background.log").toFile()))::start);
    }

    /** Starts rekal with its stdin and stdout left open. */
    public Process connect(String... arguments) {
        return Sandbox.unchecked(
                builder(corpus.repository(), rekal, arguments).redirectError(ProcessBuilder.Redirect.DISCARD)::start);
    }

    /** The same program in another corpus. */
    public Driver in(Corpus other) {
        return new Driver(other, rekal, variables);
    }

    /** The same, with these variables for all that it runs. */
    public Driver with(Map<String, String> others) {
        return new Driver(corpus, rekal, others);
    }

    public Process startRekal(String... arguments) {
        return start(corpus.repository(), rekal, arguments);
    }

    private ProcessBuilder builder(Path folder, String program, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(program), Stream.of(arguments)).toList())
                .directory(folder.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "LANG"));
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        Sandbox.unchecked(() -> corpus.home().toRealPath()).toString(),
                        "HF_HOME",
                        Sandbox.modelHome().toString(),
                        // On a busy machine a hook would give up, and so count as silent.
                        "REKAL_HOOK_SECONDS",
                        "60",
                        "DEJA_OFFLINE",
                        "1",
                        "DEJA_INDEX_DIR",
                        peerIndex().toString()));
        builder.environment().putAll(variables);
        return builder;
    }

    /** Gives every passage its vector, taking those that an earlier run left. */
    public void embed() {
        Path kept = corpus().folder().resolve("vectors");
        copyFiles(kept, store().resolve("vectors"));
        rekal("index");
        copyFiles(store().resolve("vectors"), kept);
    }

    /** Leaves no worker. The model is named last, or {@code init} would compute the vectors that are there to be taken. */
    public void initWithVectorsOf(Driver other) {
        set("rekal.background", "false");
        set("rekal.model", "none");
        rekal("init");
        set("rekal.model", "minilm");
        copyFiles(other.corpus().folder().resolve("vectors"), store().resolve("vectors"));
    }

    /** Makes the ledger anew, and leaves a worker running. */
    public void initWithoutModel() {
        set("rekal.model", "none");
        rekal("clean", "--purge", "--yes");
        rekal("init");
        rekal("index");
        warm();
    }

    /** Spares embedding the same transcripts twice. */
    public void takeVectorsOf(Driver other) {
        copyFiles(other.store().resolve("vectors"), corpus.folder().resolve("vectors"));
    }

    private static void copyFiles(Path from, Path to) {
        for (Path file : SafeFiles.list(from)) {
            Sandbox.unchecked(() -> Files.copy(
                    file,
                    Files.createDirectories(to).resolve(file.getFileName()),
                    StandardCopyOption.REPLACE_EXISTING));
        }
    }

    public Path peerIndex() {
        return corpus.folder().resolve("peer-index");
    }

    public static double megabytes(long pid, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                    .sum();
        } catch (IOException _) {
            return 0;
        }
    }

    public Json status() {
        return JsonText.parse(rekal("status", "--json").output());
    }

    public void set(String key, String value) {
        run("git", "config", key, value);
    }

    /** Has a worker running and answering. */
    public void warm() {
        set("rekal.background", "true");
        for (int tries = 0; !Files.exists(store().resolve("worker.sock")); tries++) {
            if (tries == 100) {
                throw new RekalException("no worker started in " + corpus.repository());
            }
            rekal("search", "start");
            pause(200);
        }
    }

    /** Has no worker, and none to come. */
    public void cool() {
        set("rekal.background", "false");
        rekal("stop");
    }

    public static void pause(int millis) {
        LockSupport.parkNanos(Duration.ofMillis(millis).toNanos());
    }

    @Override
    public void close() {
        rekal("stop");
    }
}
