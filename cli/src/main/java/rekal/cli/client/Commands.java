package rekal.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.RekalException;

/** Runs one of rekal's commands for a server that stays small. An interrupt gives the command up. */
public interface Commands {
    /** What a command did. */
    record Outcome(int exitCode, String out, String err) {}

    Outcome run(Environment environment, List<String> arguments, String input);

    /** By the store's worker, or else through the launcher. Then no server loads a model of its own, or outlives an upgrade. */
    static Commands launchedBy(String launcher) {
        return (environment, arguments, input) -> WorkerClient.ask(environment, arguments, input)
                .orElseGet(() -> launch(launcher, environment, arguments, input));
    }

    private static Outcome launch(String launcher, Environment environment, List<String> arguments, String input) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(launcher), arguments.stream()).toList())
                .directory(environment.folder().toFile());
        builder.environment().clear();
        builder.environment().putAll(environment.variables());
        builder.environment().put("PWD", environment.folder().toString());
        try {
            Process process = builder.start();
            FutureTask<String> out = reading(process.getInputStream());
            FutureTask<String> err = reading(process.getErrorStream());
            send(input, process);
            try {
                return new Outcome(process.waitFor(), out.get(), err.get());
            } finally {
                process.destroy();
            }
        } catch (IOException | ExecutionException cause) {
            throw RekalException.cannot("run " + launcher, cause);
        } catch (InterruptedException cause) {
            Thread.currentThread().interrupt();
            throw new RekalException("the call was interrupted.", cause);
        }
    }

    private static FutureTask<String> reading(InputStream stream) {
        FutureTask<String> text = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
        Thread.ofPlatform().daemon().start(text);
        return text;
    }

    private static void send(String input, Process process) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException _) {
            // The command ended before it had read it all, and says why.
        }
    }
}
