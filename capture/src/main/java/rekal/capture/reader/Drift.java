package rekal.capture.reader;

import java.util.Map;

/**
 * How often one transcript has something that its reader does not know.
 *
 * @param table the name of the {@link KindTable} that lacked it
 * @param matters whether a turn or an edit may have been lost by it
 * @param version of the agent that last wrote it; empty if the transcript does not tell
 * @param shape the {@link Shapes shape} of one of them
 */
public record Drift(
        String table, Unknown unknown, long count, boolean matters, String version, Map<String, String> shape) {}
