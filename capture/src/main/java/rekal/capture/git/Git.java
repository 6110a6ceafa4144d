package rekal.capture.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.IoSteps;
import rekal.capture.RekalException;

/** Runs git in one folder. Unless it is {@link #online}, it never reaches a remote, not even for the missing objects of a partial clone. */
public final class Git {
    /** What a run printed, and how it ended. */
    public record Result(int exitCode, String output, String errors) {
        public boolean succeeded() {
            return exitCode == 0;
        }

        public List<String> lines() {
            return output.lines().toList();
        }

        /** The fields of {@code -z} output. */
        public List<String> fields() {
            return output.isEmpty() ? List.of() : List.of(output.split("\0"));
        }

        /** Why git failed, in one line. A refused push has its reason below the address, and a server may have added its own. */
        public String complaint() {
            List<String> lines = errors.lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
            String refusal = lines.stream()
                    .filter(line -> line.startsWith("! ") || line.matches("remote: .*\\w.*"))
                    .limit(MAX_REFUSAL_LINES)
                    .map(line -> line.replaceFirst("^! (\\[[^]]+]).* -> \\S+", "$1"))
                    .collect(Collectors.joining("; "));
            if (!refusal.isEmpty()) {
                return refusal;
            }
            return lines.stream()
                    .filter(line -> !line.matches("(warning|Warning|hint): .*|To \\S+"))
                    .findFirst()
                    .or(() -> lines.stream().findFirst())
                    .orElse("exit code " + exitCode)
                    .replaceFirst("^(fatal|error): ", "");
        }
    }

    interface OutputReader {
        String read(InputStream output) throws IOException;
    }

    private static final int MAX_REFUSAL_LINES = 5;
    private static final int FATAL = 128;

    /** The commands that write, each run of which is one of the {@link IoSteps}. */
    private static final Set<String> WRITERS = Set.of(
            "init",
            "hash-object",
            "mktree",
            "write-tree",
            "commit-tree",
            "update-ref",
            "update-index",
            "read-tree",
            "checkout-index",
            "fetch",
            "push");

    /** Input of up to this size fits into any pipe, so writing it cannot block. */
    private static final int PIPE_BYTES = 1000;

    private final Environment environment;

    private final List<String> options;
    private final GitMemory.@Nullable AtHead memory;

    public Git(Environment environment) {
        this(environment, List.of("-c", "protocol.allow=never"), null);
    }

    private Git(Environment environment, List<String> options, GitMemory.@Nullable AtHead memory) {
        this.memory = memory;
        this.environment = environment;
        this.options = options;
    }

    /** A git that may reach a remote. No other can. */
    public static Git online(Environment environment) {
        return new Git(environment, List.of(), null);
    }

    /** With more options before each command. */
    public Git with(String... more) {
        return new Git(
                environment, Stream.concat(options.stream(), Stream.of(more)).toList(), memory);
    }

    Git remembering(GitMemory.@Nullable AtHead answers) {
        return new Git(environment, options, answers);
    }

    /** For rekal's own refs, which are none of the user's hooks' business. */
    public Git withoutHooks() {
        return with("-c", "core.hooksPath=/dev/null");
    }

    public Result run(String... arguments) {
        return feed("", arguments);
    }

    /** Runs a command that must succeed. */
    public Result require(String... arguments) {
        return required(run(arguments), arguments[0]);
    }

    private static Result required(Result result, String command) {
        if (!result.succeeded()) {
            throw new RekalException("git " + command + " failed: " + result.complaint());
        }
        return result;
    }

    public Result feed(String input, String... arguments) {
        return stream(input, Git::read, List.of(arguments));
    }

    /** Runs a command whose output is read as it comes. What the reader returns stands for it in the result. */
    Result stream(String input, OutputReader reader, List<String> arguments) {
        return stream(input.getBytes(UTF_8), reader, arguments);
    }

    /** Runs a command that must succeed, with one character for each byte both ways, so that any file name survives. */
    public Result raw(String input, String... arguments) {
        return required(rawOrFailed(input, arguments), arguments[0]);
    }

    /** As {@link #raw}, for a command that may fail. */
    public Result rawOrFailed(String input, String... arguments) {
        return stream(
                input.getBytes(ISO_8859_1),
                output -> new String(output.readAllBytes(), ISO_8859_1),
                List.of(arguments));
    }

    /** Runs a command for whether it works. Its output is not kept. */
    public boolean works(String input, String... arguments) {
        return stream(
                        input,
                        output -> Long.toString(output.transferTo(OutputStream.nullOutputStream())),
                        List.of(arguments))
                .succeeded();
    }

    /** A text as {@link #raw} takes it. */
    public static String bytesOf(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private Result stream(byte[] input, OutputReader reader, List<String> arguments) {
        return memory == null
                ? start(input, reader, arguments)
                : memory.answer(
                        Stream.of(List.of(environment.folder().toString()), options, arguments)
                                .flatMap(List::stream)
                                .toList(),
                        input,
                        reader,
                        copying -> start(input, copying, arguments));
    }

    private Result start(byte[] input, OutputReader reader, List<String> arguments) {
        try {
            if (WRITERS.contains(arguments.getFirst())) {
                IoSteps.before(IoSteps.Step.WRITE, environment.folder().resolve("git " + arguments.getFirst()));
            }
        } catch (IOException cause) {
            return new Result(FATAL, "", RekalException.reason(cause));
        }
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(options);
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(environment.folder().toFile());
        builder.environment().clear();
        builder.environment().putAll(environment.variables());
        // It would override the lines of context that a patch is asked for with.
        builder.environment().remove("GIT_DIFF_OPTS");
        builder.environment().putAll(Map.of("GIT_NO_LAZY_FETCH", "1", "GIT_OPTIONAL_LOCKS", "0", "LANGUAGE", "en"));
        try {
            Process process = builder.start();
            // git may fill either of its outputs before it has read all its input.
            FutureTask<String> errors = new FutureTask<>(() -> read(process.getErrorStream()));
            Thread.ofPlatform().daemon().start(errors);
            if (input.length < PIPE_BYTES) {
                send(input, process);
            } else {
                Thread.ofPlatform().daemon().start(() -> send(input, process));
            }
            String output;
            try (InputStream stream = process.getInputStream()) {
                output = reader.read(stream);
            }
            return new Result(process.waitFor(), output, errors.get());
        } catch (IOException | ExecutionException cause) {
            throw new RekalException(
                    Files.isDirectory(environment.folder())
                            ? "cannot run git. Install git 2.31 or newer, and put it on the PATH."
                            : environment.folder() + " is not a folder.",
                    cause);
        } catch (InterruptedException cause) {
            Thread.currentThread().interrupt();
            throw new RekalException("interrupted while git ran", cause);
        }
    }

    private static void send(byte[] input, Process process) {
        try (OutputStream stream = process.getOutputStream()) {
            stream.write(input);
        } catch (IOException _) {
            // git stopped reading; its exit code and message say why.
        }
    }

    private static String read(InputStream stream) throws IOException {
        try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }

    /** A path as git prints it, in quotes and with C's escapes if it has an unusual character. */
    public static String unquote(String path) {
        return path.startsWith("\"")
                ? path.substring(1, path.length() - 1)
                        .replace("\\\\", "\0")
                        .replace("\\a", "\\7")
                        .replace("\\v", "\\13")
                        .translateEscapes()
                        .replace('\0', '\\')
                : path;
    }

    /** The lines of a small file; none if it cannot be read. */
    public static List<String> linesOf(Path file) {
        try {
            return Files.isRegularFile(file) ? Files.readAllLines(file) : List.of();
        } catch (IOException _) {
            return List.of();
        }
    }
}
