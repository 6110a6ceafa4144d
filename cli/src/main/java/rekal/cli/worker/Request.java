package rekal.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.Environment;
import rekal.cli.client.WorkerClient;
import rekal.cli.command.Cli;

/** A command line from the launcher: its folder, the number of arguments, the arguments and its variables, each ended by NUL. */
record Request(List<String> arguments, Environment environment) {
    /** The arguments by which a process asks that the store in its folder have a worker. */
    static final List<String> FOR_WORKER = List.of("worker");

    boolean asksForWorker() {
        return arguments.equals(FOR_WORKER);
    }

    /** Whether the caller wants no more than that a dozing worker wake. */
    boolean asksToWake() {
        return arguments.equals(WorkerClient.WAKE);
    }

    /** Whether a worker of this build may run it in its caller's place. */
    boolean isCommandFor(Build build) {
        return Cli.isForwarded(arguments, environment.variables().containsKey(WorkerClient.INPUT))
                && build.isSameAs(Build.of(environment))
                && environment.variable("HOME").isPresent();
    }

    static Request parse(byte[] body) {
        List<String> fields = List.of(new String(body, UTF_8).split("\0", -1));
        int end = 2 + Integer.parseInt(fields.get(1));
        Map<String, String> variables = new HashMap<>();
        for (String variable : fields.subList(end, fields.size())) {
            int equals = variable.indexOf('=');
            if (equals > 0) {
                variables.put(variable.substring(0, equals), variable.substring(equals + 1));
            }
        }
        return new Request(fields.subList(2, end), new Environment(Path.of(fields.getFirst()), variables));
    }
}
