package rekal.agents.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Resources;

/**
 * The private folder and the time of one call of a writer. Its programs start in an empty folder within, so that they find no
 * project's instructions or hooks. They get the given variables, and none of this process's own.
 *
 * <p>No program and no file outlasts it, also if this process is killed: a shell script stands guard. For one thread.
 */
public final class WriterRun implements AutoCloseable {
    public static final String SHELL = "/bin/sh";

    private static final String SYSTEM_PATH = "/usr/bin:/bin";
    private static final int MIB = 1 << 20;
    private static final int LONGEST_LISTING = 16 * MIB;
    private static final Duration CLEAN_UP = Duration.ofSeconds(5);
    private static final Pattern COLOUR = Pattern.compile("\u001b\\[[\\d;]*m");
    private static final Pattern ERROR = Pattern.compile("(?i)^\\[?(?:\\w+ )?error\\b");

    private final Map<String, String> variables;
    private final Duration limit;
    private final long deadline;
    private final Path folder;
    private final Path work;
    private final Process guard;

    public WriterRun(Environment environment, Duration limit) throws IOException {
        this.limit = limit;
        deadline = System.nanoTime() + limit.toNanos();
        variables = new HashMap<>(environment.variables());
        // Git's variables, from a hook, would lead a program back to the repository.
        variables.keySet().removeIf(name -> name.matches("GIT_.*|(?:OLD)?PWD"));
        folder = Files.createTempDirectory("rekal-writer-").toRealPath();
        try {
            work = Files.createDirectory(folder.resolve("work"));
            // An agent may leave the prompt in a report of an error.
            variables.put("TMPDIR", Files.createDirectory(folder.resolve("tmp")).toString());
            guard = builder(
                            List.of(
                                    SHELL,
                                    "-c",
                                    Resources.text(WriterRun.class, "guard.sh"),
                                    "guard",
                                    folder.toString()),
                            Map.of(
                                    "PATH",
                                    SYSTEM_PATH
                                            + environment
                                                    .variable("PATH")
                                                    .map(":"::concat)
                                                    .orElse("")))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException cause) {
            SafeFiles.discard(folder);
            throw cause;
        }
    }

    /** Where a program is on an environment's PATH. A relative entry does not count, since it may lead into the repository. */
    public static Optional<Path> find(String program, Map<String, String> variables) {
        return Stream.of(variables.getOrDefault("PATH", "").split(":"))
                .filter(entry -> entry.startsWith("/"))
                .map(entry -> Path.of(entry).resolve(program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** The folder above the one in which programs start. */
    public Path folder() {
        return folder;
    }

    /** The variables of the programs that are yet to run. They may be changed. */
    public Map<String, String> variables() {
        return variables;
    }

    /** Writes a file below {@link #folder}, such as a program's settings. */
    public Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, text);
    }

    /** As {@link #write}, in the folder in which programs start. */
    public Path writeInProject(String name, String text) throws IOException {
        return write(folder.relativize(work.resolve(name)).toString(), text);
    }

    /** What a program prints for a prompt, which only a pipe carries. A failure's message is not redacted. */
    public String answer(List<String> command, String prompt) throws IOException {
        return run(command, prompt, Math.toIntExact(Limit.REPLY.most()));
    }

    /** What a program prints of its own settings, as JSON. */
    public Json list(String... command) throws IOException {
        Json listing = JsonText.parse(run(List.of(command), "", LONGEST_LISTING));
        if (!listing.isPresent()) {
            throw new IOException(
                    "'" + String.join(" ", command) + "' printed no JSON, so its tools cannot be turned off");
        }
        return listing;
    }

    private String run(List<String> command, String input, int mostBytes) throws IOException {
        Process process = builder(command, variables).start();
        Future<String> errors = inThread(() -> startOf(process.getErrorStream()));
        Future<byte[]> output = inThread(() -> {
            byte[] bytes = process.getInputStream().readNBytes(mostBytes + 1);
            if (bytes.length > mostBytes) {
                end(process);
            }
            return bytes;
        });
        try {
            tellGuard(Long.toString(process.pid()));
            Thread.ofPlatform().daemon().start(() -> feed(process, input));
            await(process.onExit());
        } finally {
            end(process);
            tellGuard("");
        }
        byte[] bytes = await(output);
        if (bytes.length > mostBytes) {
            throw new RekalException("the writer printed more than the limit of " + mostBytes / MIB + " MiB.");
        }
        String printed = new String(bytes, UTF_8);
        if (process.exitValue() != 0) {
            throw new RekalException(
                    "the writer failed with exit code " + process.exitValue() + complaintIn(printed, await(errors)));
        }
        return printed;
    }

    /** With {@code setsid} a program leads a group of processes, and no signal for rekal's group reaches it. macOS has none. */
    private ProcessBuilder builder(List<String> command, Map<String, String> own) throws IOException {
        List<String> whole = new ArrayList<>(command);
        whole.set(
                0,
                find(command.getFirst(), own)
                        .orElseThrow(() -> new IOException(command.getFirst() + " is not on the PATH"))
                        .toString());
        find("setsid", Map.of("PATH", SYSTEM_PATH)).ifPresent(setsid -> whole.addFirst(setsid.toString()));
        ProcessBuilder builder = new ProcessBuilder(whole).directory(work.toFile());
        builder.environment().clear();
        builder.environment().putAll(own);
        return builder;
    }

    private void tellGuard(String line) throws IOException {
        guard.getOutputStream().write((line + "\n").getBytes(UTF_8));
        guard.getOutputStream().flush();
    }

    private static <T> Future<T> inThread(Callable<T> task) {
        FutureTask<T> result = new FutureTask<>(task);
        Thread.ofPlatform().daemon().start(result);
        return result;
    }

    private static void feed(Process process, String input) {
        try (OutputStream stream = process.getOutputStream()) {
            stream.write(input.getBytes(UTF_8));
        } catch (IOException _) {
            // It ended without reading, and its exit code tells more.
        }
    }

    /** Reads a stream to its end, so that the program is not held up, and keeps its start. */
    private static String startOf(InputStream stream) throws IOException {
        byte[] kept = stream.readNBytes(MIB);
        stream.transferTo(OutputStream.nullOutputStream());
        return new String(kept, UTF_8);
    }

    private <T> T await(Future<T> result) throws IOException {
        try {
            return result.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException cause) {
            throw new RekalException(
                    "the writer did not end within " + limit.toSeconds() + " s (rekal.writerTimeout), and was stopped.",
                    cause);
        } catch (ExecutionException cause) {
            throw new IOException("its output cannot be read", cause);
        } catch (InterruptedException cause) {
            Thread.currentThread().interrupt();
            throw new RekalException("the writer was interrupted.", cause);
        }
    }

    private static void end(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> started = process.descendants().toList();
            process.toHandle().destroyForcibly();
            started.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Some agents print an error as their answer, and others among warnings and stack traces. */
    private String complaintIn(String output, String errors) {
        List<String> lines = linesOf(errors);
        String complaint = Stream.concat(
                        lines.reversed().stream().filter(ERROR.asPredicate()), linesOf(output).reversed().stream())
                .findFirst()
                .orElse(String.join(" ", lines.subList(Math.max(0, lines.size() - 2), lines.size())));
        // Its files will be gone when this is read.
        return complaint.isEmpty() ? "" : ": " + complaint.replaceAll(Pattern.quote(folder.toString()) + "\\S*", "…");
    }

    private static List<String> linesOf(String text) {
        return COLOUR.matcher(text)
                .replaceAll("")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /** Waits for the guard, also after an interrupt. */
    @Override
    public void close() throws IOException {
        guard.getOutputStream().close();
        guard.onExit()
                .completeOnTimeout(guard, CLEAN_UP.toSeconds(), TimeUnit.SECONDS)
                .join();
    }
}
