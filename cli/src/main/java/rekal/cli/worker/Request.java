package rekal.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.Environment;

/** A command line from the launcher: its folder, the number of arguments, the arguments and its variables, each ended by NUL. */
record Request(List<String> arguments, Environment environment) {
    /** The arguments by which a process asks that the store in its folder have a worker. */
    static final List<String> FOR_WORKER = List.of("worker");

    boolean asksForWorker() {
        return arguments.equals(FOR_WORKER);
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
