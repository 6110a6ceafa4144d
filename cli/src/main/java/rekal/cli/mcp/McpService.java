package rekal.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.client.Commands;

/** The MCP server, on a pair of streams. Requests are answered in order, but a ping or a cancellation is heard at once. */
public final class McpService {
    private final Protocol protocol;
    private final OutputStream out;

    /** The ids of the requests that are still owed an answer. */
    private final Set<Object> owed = ConcurrentHashMap.newKeySet();

    private McpService(Protocol protocol, OutputStream out) {
        this.protocol = protocol;
        this.out = out;
    }

    /** Returns when the client has closed its end, and has been answered. */
    public static void serve(
            String version, Function<List<String>, Commands.Outcome> commands, InputStream in, OutputStream out) {
        serve(new Protocol(version, Optional.of(new Answers(commands))), in, out);
    }

    /** For a folder in which rekal is not set up. It only says how to do that. */
    public static void serveAdvice(String version, InputStream in, OutputStream out) {
        serve(new Protocol(version, Optional.empty()), in, out);
    }

    private static void serve(Protocol protocol, InputStream in, OutputStream out) {
        McpService service = new McpService(protocol, out);
        try (ExecutorService inOrder = Executors.newSingleThreadExecutor()) {
            new BufferedReader(new InputStreamReader(in, UTF_8))
                    .lines()
                    .filter(line -> !line.isBlank())
                    .forEach(line -> service.hear(JsonText.parse(line), inOrder));
        }
    }

    private void hear(Json message, ExecutorService inOrder) {
        Object id = message.get("id").value();
        String method = message.text("method");
        if (method.isEmpty()
                || !message.text("jsonrpc").equals("2.0")
                || !(id == null || id instanceof String || id instanceof Integer || id instanceof Long)) {
            inOrder.execute(() -> send(null, Protocol.error(Protocol.PARSE_ERROR, "not a JSON-RPC request")));
        } else if (method.equals("notifications/cancelled")) {
            Optional.ofNullable(message.get("params").get("requestId").value()).ifPresent(owed::remove);
        } else if (id != null && method.equals("ping")) {
            send(id, Map.of("result", Map.of()));
        } else if (id != null) {
            owed.add(id);
            inOrder.execute(() -> answer(id, method, message.get("params")));
        }
    }

    private void answer(Object id, String method, Json parameters) {
        if (owed.contains(id)) {
            Map<String, Object> answer = protocol.answer(method, parameters);
            if (owed.remove(id)) {
                send(id, answer);
            }
        }
    }

    private synchronized void send(@Nullable Object id, Map<String, Object> answer) {
        Map<String, @Nullable Object> message = Json.object("jsonrpc", "2.0", "id", id);
        message.putAll(answer);
        try {
            out.write((JsonText.write(message) + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException _) {
            // The client is gone, and the end of its input follows.
            owed.clear();
        }
    }
}
