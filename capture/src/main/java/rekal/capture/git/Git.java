package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import rekal.capture.Environment;
import rekal.capture.RekalException;

/** Runs git in one folder. It never reaches a remote, not even for the missing objects of a partial clone. */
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

        public String complaint() {
            return errors.strip()
                    .lines()
                    .findFirst()
                    .orElse("exit code " + exitCode)
                    .replaceFirst("^(fatal|error): ", "");
        }
    }

    interface OutputReader {
        String read(InputStream output) throws IOException;
    }

    /** So much input fits any pipe. */
    private static final int PIPE_CHARACTERS = 1000;

    private final Environment environment;

    public Git(Environment environment) {
        this.environment = environment;
    }

    public Result run(String... arguments) {
        return feed("", arguments);
    }

    /** Runs a command that must succeed. */
    public Result require(String... arguments) {
        Result result = run(arguments);
        if (!result.succeeded()) {
            throw new RekalException("git " + arguments[0] + " failed: " + result.complaint());
        }
        return result;
    }

    public Result feed(String input, String... arguments) {
        return stream(input, Git::read, List.of(arguments));
    }

    /** Runs a command whose output is read as it comes. What the reader returns stands for it in the result. */
    Result stream(String input, OutputReader reader, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of("git", "-c", "protocol.allow=never"));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(environment.folder().toFile());
        builder.environment().clear();
        builder.environment().putAll(environment.variables());
        builder.environment().putAll(Map.of("GIT_NO_LAZY_FETCH", "1", "GIT_OPTIONAL_LOCKS", "0", "LANGUAGE", "en"));
        try {
            Process process = builder.start();
            // git may fill either of its outputs before it has read all its input.
            FutureTask<String> errors = new FutureTask<>(() -> read(process.getErrorStream()));
            Thread.ofPlatform().daemon().start(errors);
            if (input.length() < PIPE_CHARACTERS) {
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

    private static void send(String input, Process process) {
        try (OutputStream stream = process.getOutputStream()) {
            stream.write(input.getBytes(UTF_8));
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
    static String unquote(String path) {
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
