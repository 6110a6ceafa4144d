package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rekal.capture.Environment;
import rekal.cli.client.Commands;
import rekal.cli.output.Console;
import rekal.cli.output.Pager;
import rekal.engine.core.Engine;

/**
 * All that a command may depend on, so that it runs the same in a test, in a fresh process or in the worker.
 *
 * @param engines opens the repository for an environment
 */
public record Invocation(
        List<String> arguments,
        Environment environment,
        InputStream in,
        OutputStream out,
        OutputStream err,
        Function<Environment, Engine> engines,
        Pager pager) {
    /** As if it had been started in the folder that a leading {@code -C DIR} names, as git does it. */
    Invocation relocated() {
        if (arguments.size() < 2 || !arguments.getFirst().equals("-C")) {
            return this;
        }
        return new Invocation(
                        arguments.subList(2, arguments.size()),
                        environment.in(environment.resolve(arguments.get(1))).with(Map.of(Console.RELOCATED, "1")),
                        in,
                        out,
                        err,
                        engines,
                        pager)
                .relocated();
    }

    /** For a server. Where rekal has no launcher, they run in this process. */
    Commands commands() {
        return environment.launcher().map(Commands::launchedBy).orElse((place, words, input) -> {
            ByteArrayOutputStream printed = new ByteArrayOutputStream();
            ByteArrayOutputStream noted = new ByteArrayOutputStream();
            int exitCode = Cli.run(new Invocation(
                    words,
                    place,
                    new ByteArrayInputStream(input.getBytes(UTF_8)),
                    printed,
                    noted,
                    engines,
                    (_, _) -> false));
            return new Commands.Outcome(exitCode, printed.toString(UTF_8), noted.toString(UTF_8));
        });
    }

    Engine open() {
        return engines.apply(environment);
    }
}
