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
import java.util.UUID;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.OwnOutput;
import rekal.testkit.NoteReplies;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Stands in for a model's API on loopback. It answers each request with the next step of a script, whatever was asked. Only a prompt for notes gets notes. */
final class StandIn implements AutoCloseable {
    /** More than a summary takes, or else an agent may find that compaction gains nothing. */
    private static final int CONTEXT_TOKENS = 20_000;

    private final RealAgent agent;
    private final HttpServer server;
    private final Queue<Step> script = new ArrayDeque<>();
    private final List<Json> requests = new ArrayList<>();
    private final List<Json> noteRequests = new ArrayList<>();
    private final List<Reply> scripted = new ArrayList<>();
    private final List<Step.Delegate> delegated = new ArrayList<>();
    private final NoteReplies notes;
    private String summary = "";
    private Path repository = Path.of("");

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
    void converse(Sandbox sandbox, Path modules, List<String> arguments, List<Step> steps) {
        play(steps, sandbox.folder);
        Output output = sandbox.run(agent.program(modules).toString(), arguments.toArray(String[]::new))
                .succeeded();
        System.out.println(output.out() + output.err());
    }

    /** Starts a new session's script, and forgets the last session's requests. */
    synchronized void play(List<Step> steps, Path folder) {
        repository = folder;
        script.clear();
        script.addAll(steps);
        requests.clear();
        summary = "";
    }

    /** Answers every request with this summary, until the next script starts. */
    synchronized void summarise(String words) {
        summary = words;
    }

    /** Whether the script has been played to its end, with any subagent's report. */
    synchronized boolean isDone() {
        return script.isEmpty() && delegated.isEmpty();
    }

    /** Every reply that a script gave. Only these cost tokens, since agents differ in which side jobs they account for. */
    synchronized List<Reply> scriptedReplies() {
        return List.copyOf(scripted);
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
            Optional<String> body = Optional.empty();
            if (wantsEvents) {
                body = Optional.of(agent.events(replyTo(request, notePrompt)));
            } else if (!summary.isEmpty()) {
                body = agent.wholeSummary(free(summary));
            }
            if (body.isEmpty()) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            byte[] bytes = body.orElseThrow().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", wantsEvents ? "text/event-stream" : "application/json");
            exchange.sendResponseHeaders(200, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private Reply replyTo(Json request, Optional<String> notePrompt) {
        if (notePrompt.isPresent()) {
            return free(notes.replyTo(notePrompt.orElseThrow()));
        }
        if (!summary.isEmpty()) {
            return free(summary);
        }
        if (agent.offeredTools(request).isEmpty()) {
            return free("Ledger work");
        }
        requests.add(request);
        // A subagent may run beside its parent. Its request has the task without the words that the parent said with
        // it.
        String text = request.toString();
        for (Step.Delegate job : delegated) {
            if (text.contains(job.task()) && !text.contains(job.words())) {
                delegated.remove(job);
                return counted(new Step.Report(job.report()));
            }
        }
        if (script.peek() instanceof Step.Delegate job) {
            delegated.add(job);
        }
        return script.isEmpty() ? free("The script has ended.") : counted(script.remove());
    }

    private Reply free(String words) {
        return new Reply(new Step.Finish(words), newId(), repository, 0, 0);
    }

    /** The counts differ between replies, so that one that is lost and one that is doubled do not cancel out. */
    private Reply counted(Step step) {
        int number = scripted.size() + 1;
        scripted.add(new Reply(step, newId(), repository, CONTEXT_TOKENS + number, number * number));
        return scripted.getLast();
    }

    /** As long as a real one, since rekal does not trust a short id to be unique. */
    private static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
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
