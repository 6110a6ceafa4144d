package rekal.dist.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.OwnOutput;
import rekal.testkit.NoteReplies;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Stands in for a model's API on loopback. It answers each request with the next step of a script, whatever was asked. Only a prompt for notes gets notes. */
final class StandIn implements AutoCloseable {
    private final RealAgent agent;
    private final HttpServer server;
    private final Queue<Step> script = new ArrayDeque<>();
    private final List<Json> requests = new ArrayList<>();
    private final List<Json> noteRequests = new ArrayList<>();
    private final NoteReplies notes;
    private Path repository = Path.of("");
    private int replies;

    StandIn(RealAgent agent, NoteReplies notes) throws IOException {
        this.notes = notes;
        this.agent = agent;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Has the agent hold one session, in which it takes these steps. {@code modules} is its {@code node_modules}. */
    void converse(Sandbox sandbox, Path modules, String prompt, List<Step> steps) {
        play(steps, sandbox.folder);
        Output output = sandbox.run(
                        agent.program(modules).toString(),
                        agent.arguments(prompt).toArray(String[]::new))
                .succeeded();
        System.out.println(output.out() + output.err());
    }

    /** Starts a new session's script, and forgets the last session's requests. */
    private synchronized void play(List<Step> steps, Path folder) {
        repository = folder;
        script.clear();
        script.addAll(steps);
        requests.clear();
    }

    /** The session's requests, without side jobs. The script's first step answered the first of them, and so on. */
    synchronized List<Json> requests() {
        return List.copyOf(requests);
    }

    /** All requests that held a prompt for notes. */
    synchronized List<Json> noteRequests() {
        return List.copyOf(noteRequests);
    }

    static List<String> textsIn(Json value) {
        List<String> texts = new ArrayList<>(List.of(value.text()));
        value.items().forEach(item -> texts.addAll(textsIn(item)));
        value.fields().values().forEach(field -> texts.addAll(textsIn(field)));
        return texts;
    }

    static Optional<String> notePromptIn(Json request) {
        return textsIn(request).stream()
                .filter(text -> text.contains(OwnOutput.NOTES_PROMPT))
                .findFirst();
    }

    private synchronized void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Json request = JsonText.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            Optional<String> notePrompt = notePromptIn(request);
            notePrompt.ifPresent(_ -> noteRequests.add(request));
            boolean wantsEvents = request.get("stream").isTrue()
                    || exchange.getRequestURI().getPath().endsWith(":streamGenerateContent");
            if (!wantsEvents) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            Step step = new Step.Finish(notePrompt.map(notes::replyTo).orElse("Ledger work"));
            if (notePrompt.isEmpty() && !agent.offeredTools(request).isEmpty()) {
                requests.add(request);
                step = script.isEmpty() ? new Step.Finish("The script has ended.") : script.remove();
            }
            byte[] events = agent.reply(step, "reply" + ++replies, repository).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, events.length);
            exchange.getResponseBody().write(events);
        }
    }

    /** A server-sent event without a name. */
    static String event(Map<String, ?> data) {
        return "data: " + JsonText.write(data) + "\n\n";
    }

    /** A server-sent event whose name is also the {@code type} of its data. */
    static String namedEvent(String type, Object... namesAndValues) {
        Map<String, Object> data = Json.object("type", type);
        data.putAll(Json.object(namesAndValues));
        return "event: " + type + "\n" + event(data);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
