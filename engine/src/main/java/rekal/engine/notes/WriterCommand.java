package rekal.engine.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.session.Titles;
import rekal.capture.store.SafeFiles;

/** The shell command in {@code rekal.writer}: it reads a prompt, and prints text. */
public record WriterCommand(String command, Duration limit, Environment environment) implements Writer {
    private static final int LONGEST_REPLY = 1 << 20;
    private static final int LONGEST_COMPLAINT = 200;

    /** Refuses a setting that the user may not have made. */
    public static WriterCommand of(Repository repository) {
        Git.Result setting = repository.git().run("config", "-z", "--show-origin", "--get", "rekal.writer");
        List<String> fields = setting.fields();
        if (fields.size() < 2 || fields.get(1).isBlank()) {
            throw new RekalException(
                    "--write needs a command that reads a prompt and prints text. Set it with: git config --global rekal.writer COMMAND");
        }
        if (fields.getFirst().startsWith("file:")
                && cameWithAClone(
                        repository, repository.root().resolve(fields.getFirst().substring("file:".length())))) {
            throw new RekalException(
                    "rekal.writer is set in " + fields.getFirst().substring("file:".length())
                            + ", which comes with the repository, so it is not run. Set your own with: git config rekal.writer COMMAND");
        }
        return new WriterCommand(fields.get(1), repository.settings().writerLimit(), repository.environment());
    }

    /** Git's configuration may include a file of a work tree, also through a link. Only one that git lists as untracked is the user's own. */
    static boolean cameWithAClone(Repository repository, Path origin) {
        try {
            Path file = origin.toRealPath();
            return !file.startsWith(repository.commonDir().toRealPath())
                    && repository.workTrees().stream()
                            .filter(file::startsWith)
                            .max(Comparator.comparingInt(Path::getNameCount))
                            .filter(root -> repository
                                    .in(root)
                                    .git()
                                    .run("--literal-pathspecs", "ls-files", "--others", "--", file.toString())
                                    .lines()
                                    .isEmpty())
                            .isPresent();
        } catch (IOException cause) {
            throw RekalException.cannot("tell where rekal.writer is set", cause);
        }
    }

    @Override
    public String name() {
        return "command";
    }

    /** It runs in an empty folder, so that an agent neither takes the repository's instructions nor files its transcript under it. */
    @Override
    public String answer(String prompt) {
        try {
            Path scratch = Files.createTempDirectory("rekal-writer-");
            try {
                return run(
                        Files.writeString(scratch.resolve("prompt"), prompt),
                        Files.createDirectory(scratch.resolve("work")),
                        scratch.resolve("errors"));
            } finally {
                SafeFiles.discard(scratch);
            }
        } catch (IOException cause) {
            throw RekalException.cannot("run the writer", cause);
        }
    }

    private String run(Path prompt, Path folder, Path errors) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .redirectInput(prompt.toFile())
                .redirectError(errors.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment.variables());
        builder.environment().keySet().removeAll(Set.of("PWD", "OLDPWD", "GIT_DIR", "GIT_WORK_TREE"));
        long deadline = System.nanoTime() + limit.toNanos();
        Process process = builder.start();
        FutureTask<byte[]> reply =
                new FutureTask<>(() -> process.getInputStream().readNBytes(LONGEST_REPLY));
        Thread.ofPlatform().daemon().start(reply);
        try {
            byte[] bytes = reply.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            if (bytes.length == LONGEST_REPLY) {
                throw new RekalException("the writer printed more than the limit of 1 MiB.");
            }
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException();
            }
            if (process.exitValue() != 0) {
                throw new RekalException(
                        "the writer failed with exit code " + process.exitValue() + lastLineOf(errors));
            }
            return new String(bytes, UTF_8);
        } catch (TimeoutException cause) {
            throw new RekalException(
                    "the writer did not end within " + limit.toSeconds() + " s (rekal.writerTimeout), and was stopped.",
                    cause);
        } catch (ExecutionException cause) {
            throw RekalException.cannot("read the writer's reply", cause);
        } catch (InterruptedException cause) {
            Thread.currentThread().interrupt();
            throw new RekalException("the writer was interrupted.", cause);
        } finally {
            List<ProcessHandle> started = process.descendants().toList();
            process.toHandle().destroyForcibly();
            started.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static String lastLineOf(Path errors) throws IOException {
        try (InputStream input = Files.newInputStream(errors)) {
            return new String(input.readNBytes(LONGEST_REPLY), UTF_8)
                    .strip()
                    .lines()
                    .reduce((_, last) -> last)
                    .map(line -> ": " + Titles.cut(line, LONGEST_COMPLAINT))
                    .orElse("");
        }
    }
}
