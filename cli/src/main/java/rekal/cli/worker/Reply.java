package rekal.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import rekal.capture.Environment;
import rekal.cli.client.WorkerClient;
import rekal.cli.command.Cli;
import rekal.cli.command.Invocation;
import rekal.cli.output.Pager;
import rekal.engine.core.Engine;

/** What a command printed, in the lines that the launcher takes apart. */
final class Reply implements Pager {

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private String pager = "";
    private int exitCode;

    private Reply() {}

    /** That of a command which prints nothing. */
    static Reply ending(int exitCode) {
        Reply reply = new Reply();
        reply.exitCode = exitCode;
        return reply;
    }

    static Reply of(Request request, Function<Environment, Engine> engines) {
        Reply reply = new Reply();
        // A progress bar would arrive only after the work it shows.
        Map<String, String> variables = new HashMap<>(request.environment().variables());
        String input = requireNonNullElse(variables.remove(WorkerClient.INPUT), "");
        variables.computeIfPresent("REKAL_TERMINAL", (_, streams) -> streams.replace("err", ""));
        reply.exitCode = Cli.run(new Invocation(
                request.arguments(),
                new Environment(request.environment().folder(), variables),
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                reply.out,
                reply.err,
                engines,
                reply));
        return reply;
    }

    /** The launcher has the terminal, so it runs the pager. */
    @Override
    public boolean show(String command, String text) {
        pager = command.replace('\n', ' ');
        return false;
    }

    byte[] bytes() {
        String errors = err.toString(UTF_8)
                .lines()
                .map(line -> (line.equals(".") ? " ." : line) + "\n")
                .collect(Collectors.joining());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes((exitCode + "\n" + pager + "\n" + errors + ".\n").getBytes(UTF_8));
        bytes.writeBytes(out.toByteArray());
        bytes.write('.');
        return bytes.toByteArray();
    }
}
