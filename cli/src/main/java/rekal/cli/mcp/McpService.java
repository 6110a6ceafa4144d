package rekal.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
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

    /** The requests that are still owed an answer. */
    private final Set<Request> owed = ConcurrentHashMap.newKeySet();

    /** What the client has opened with, or an empty string. Only the thread that reads uses it. */
    private String revision = "";

    /** Makes a response when its turn has come. Empty if none is due. */
    private interface Pending {
        Pending NONE = Optional::empty;

        Optional<Object> response();
    }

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
                    .forEach(line -> service.hear(line, inOrder));
        }
    }

    private void hear(String line, ExecutorService inOrder) {
        Json message = JsonText.parse(line);
        Pending pending;
        if (!message.isPresent() && !line.strip().equals("null")) {
            pending = refusal(null, Protocol.PARSE_ERROR, "the line is not JSON");
        } else if (message.value() instanceof List) {
            pending = acceptBatch(message.items());
        } else {
            pending = accept(new Request(message), false);
        }
        Executor turn = message.text("method").equals("ping") ? Runnable::run : inOrder;
        turn.execute(() -> pending.response().ifPresent(this::send));
    }

    private Pending acceptBatch(List<Json> messages) {
        if (!revision.equals(Revisions.WITH_BATCHES)) {
            return refusal(null, Protocol.INVALID_REQUEST, "only revision " + Revisions.WITH_BATCHES + " has batches");
        }
        if (messages.isEmpty()) {
            return refusal(null, Protocol.INVALID_REQUEST, "the batch is empty");
        }
        List<Pending> parts =
                messages.stream().map(part -> accept(new Request(part), true)).toList();
        return () -> {
            List<Object> responses =
                    parts.stream().flatMap(part -> part.response().stream()).toList();
            return responses.isEmpty() ? Optional.empty() : Optional.of(responses);
        };
    }

    private Pending accept(Request request, boolean inBatch) {
        if (request.isResponse()) {
            return Pending.NONE;
        }
        Object id = request.id();
        Optional<String> flaw = request.flaw();
        if (flaw.isPresent()) {
            return refusal(id, Protocol.INVALID_REQUEST, flaw.get());
        }
        if (id == null) {
            if (request.method().equals("notifications/cancelled")) {
                Object cancelled = request.parameters().get("requestId").value();
                owed.removeIf(other -> Objects.equals(other.id(), cancelled));
            }
            return Pending.NONE;
        }
        if (inBatch
                && (request.method().equals("initialize") || request.revision().equals(Revisions.STATELESS))) {
            return refusal(id, Protocol.INVALID_REQUEST, "this request cannot be part of a batch");
        }
        String connection = Revisions.after(request, revision);
        revision = connection;
        owed.add(request);
        return () -> answer(request, connection);
    }

    private Optional<Object> answer(Request request, String connection) {
        if (!owed.contains(request)) {
            return Optional.empty();
        }
        Map<String, Object> answer = protocol.answer(request, connection);
        return owed.remove(request) ? Optional.of(response(request.id(), answer)) : Optional.empty();
    }

    private Pending refusal(@Nullable Object id, int code, String reason) {
        Map<String, @Nullable Object> response = response(id, Protocol.error(code, reason));
        if (id == null && Revisions.omitsUnknownId(revision)) {
            response.remove("id");
        }
        return () -> Optional.of(response);
    }

    private static Map<String, @Nullable Object> response(@Nullable Object id, Map<String, Object> answer) {
        Map<String, @Nullable Object> response = Json.object("jsonrpc", "2.0", "id", id);
        response.putAll(answer);
        return response;
    }

    private synchronized void send(Object message) {
        try {
            out.write((JsonText.write(message) + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException _) {
            // The client is gone, and the end of its input follows.
            owed.clear();
        }
    }
}
