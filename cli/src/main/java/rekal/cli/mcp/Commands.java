package rekal.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.RekalException;

/** Runs one of rekal's commands for a tool. */
public interface Commands {
    /** What a command did. */
    record Outcome(int exitCode, String out, String err) {}

    Outcome run(List<String> arguments);

    /** Through the launcher, and so by the store's worker. Then no agent's server loads a model of its own, or outlives an upgrade. */
    static Commands launchedBy(String launcher, Environment environment) {
        return arguments -> {
            ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher), arguments.stream())
                            .toList())
                    .directory(environment.folder().toFile());
            builder.environment().clear();
            builder.environment().putAll(environment.variables());
            builder.environment().put("PWD", environment.folder().toString());
            try {
                Process process = builder.start();
                process.getOutputStream().close();
                FutureTask<byte[]> errors = new FutureTask<>(process.getErrorStream()::readAllBytes);
                Thread.ofVirtual().start(errors);
                String out = new String(process.getInputStream().readAllBytes(), UTF_8);
                return new Outcome(process.waitFor(), out, new String(errors.get(), UTF_8));
            } catch (IOException | ExecutionException cause) {
                throw RekalException.cannot("run " + launcher, cause);
            } catch (InterruptedException cause) {
                Thread.currentThread().interrupt();
                throw new RekalException("the call was interrupted.", cause);
            }
        };
    }
}
