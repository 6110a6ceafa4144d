package rekal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A scratch home folder with a real git repository. Nothing of the machine's own home reaches it but the model cache. */
public class Sandbox {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final List<String> INHERITED =
            List.of("PATH", "HF_ENDPOINT", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE");
    private static final Pattern NO_DOWNLOAD =
            Pattern.compile("cannot download|forbids the download|to a hub that does");

    public final Path root;
    public final Path home;
    public final Map<String, String> variables = new HashMap<>();
    /** The folder that commands run in. */
    public Path folder;

    public Sandbox(Path directory, String repository, String... initOptions) {
        root = unchecked(() -> directory.toRealPath());
        home = root.resolve("home");
        folder = root.resolve(repository);
        INHERITED.forEach(
                name -> Optional.ofNullable(System.getenv(name)).ifPresent(value -> variables.put(name, value)));
        variables.putAll(Map.of(
                "HOME",
                home.toString(),
                "HF_HOME",
                modelHome().toString(),
                "GIT_CONFIG_NOSYSTEM",
                "1",
                "TZ",
                "UTC",
                "LC_ALL",
                "C.UTF-8"));
        write(home.resolve(".gitconfig"), """
                [user]
                name = Dev
                email = dev@example.com
                [init]
                defaultBranch = main
                [maintenance]
                auto = false
                [protocol "file"]
                allow = always
                [rekal]
                model = none
                wait = 120
                """);
        newRepository(folder, initOptions);
    }

    /** Where the tests find the real model, or download it to. */
    public static Path modelHome() {
        return Optional.ofNullable(System.getenv("HF_HOME"))
                .map(Path::of)
                .orElse(Path.of(System.getProperty("user.home"), ".cache", "huggingface"));
    }

    /** The public transcripts and other material that may lie beside the checkout. */
    public static Path shared() {
        return Path.of(System.getProperty("rekal.shared"));
    }

    /** Where a program is on the machine's PATH. */
    public static Optional<Path> onPath(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Takes the output of {@code rekal model use}. Skips the test if the model is not here and cannot be downloaded. */
    protected static void requireModel(Output use) {
        assumeFalse(use.exitCode() != 0 && NO_DOWNLOAD.matcher(use.err()).find(), use.err());
        use.succeeded();
    }

    public final Path newRepository(Path where, String... options) {
        List<String> command = new ArrayList<>(List.of("git", "init", "--quiet", where.toString()));
        command.addAll(List.of(options));
        run(root, command).succeeded();
        return where;
    }

    public Path store() {
        return Path.of(git("rev-parse", "--path-format=absolute", "--git-common-dir"), "rekal");
    }

    public String git(String... arguments) {
        return run("git", arguments).succeeded().out().strip();
    }

    /** Changes a file and commits it. Returns the commit's hash. */
    public String commit(String file) {
        return commitText(file, UUID.randomUUID() + "\n");
    }

    public String commitText(String file, String text) {
        write(folder.resolve(file), text);
        git("add", "--", file);
        git("commit", "--quiet", "--message", "Change " + file);
        return git("rev-parse", "HEAD");
    }

    public Output run(String program, String... arguments) {
        return run(
                folder, Stream.concat(Stream.of(program), Stream.of(arguments)).toList());
    }

    /** Runs a program, and reads its output to the end, as an editor or an agent would. */
    public final Output run(Path directory, List<String> command) {
        return unchecked(() -> {
            Process process = builder(directory, command).start();
            process.getOutputStream().close();
            FutureTask<String> out = reading(process.getInputStream());
            FutureTask<String> err = reading(process.getErrorStream());
            try {
                String output = out.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
                return new Output(process.waitFor(), output, err.get(LIMIT.toSeconds(), TimeUnit.SECONDS));
            } finally {
                process.destroyForcibly();
            }
        });
    }

    public final ProcessBuilder builder(Path directory, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables);
        return builder;
    }

    private static FutureTask<String> reading(InputStream stream) {
        FutureTask<String> text = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
        Thread.ofPlatform().daemon().start(text);
        return text;
    }

    /** A new Claude Code session, launched in the current folder. */
    public ClaudeTranscript claude() {
        return claude(folder);
    }

    public ClaudeTranscript claude(Path launchedIn) {
        return ClaudeTranscript.launched(home, launchedIn);
    }

    public CodexRollout codex() {
        return new CodexRollout(home, folder);
    }

    public static Path write(Path file, String text) {
        return write(file, text.getBytes(UTF_8));
    }

    public static Path write(Path file, byte[] content, OpenOption... options) {
        return unchecked(() -> {
            Files.createDirectories(file.getParent());
            return Files.write(file, content, options);
        });
    }

    public static void append(Path file, String text) {
        write(file, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    public static Path script(Path file, String text) {
        return unchecked(
                () -> Files.setPosixFilePermissions(write(file, text), PosixFilePermissions.fromString("rwxr-xr-x")));
    }

    public static String read(Path file) {
        return unchecked(() -> Files.readString(file));
    }

    public static List<Path> filesIn(Path folder) {
        return unchecked(() -> {
            try (Stream<Path> files = Files.walk(folder)) {
                return files.filter(file -> !Files.isDirectory(file)).sorted().toList();
            }
        });
    }

    /** The path, mode and content of every file below a folder. */
    public static List<String> describeFilesIn(Path folder) {
        return filesIn(folder).stream()
                .map(file -> file + " " + Files.isSymbolicLink(file) + Files.isExecutable(file) + read(file))
                .toList();
    }

    public static <T> T unchecked(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception cause) {
            throw new IllegalStateException(cause);
        }
    }
}
