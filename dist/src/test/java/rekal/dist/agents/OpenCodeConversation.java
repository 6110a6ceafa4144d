package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** Drives OpenCode by its HTTP server, as its terminal does. */
final class OpenCodeConversation implements Conversation {
    /** Every port is free in a new network namespace. */
    private static final String PORT = "4096";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path instructions;
    private final Process server;
    private String session;
    private String lastPrompt = "";

    OpenCodeConversation(Sandbox sandbox, Path program) {
        instructions = sandbox.folder.resolve("AGENTS.md");
        Path log = Sandbox.write(sandbox.root.resolve("server.log"), "");
        List<String> command = List.of(program.toString(), "serve", "--hostname", "127.0.0.1", "--port", PORT);
        server = Sandbox.unchecked(() -> sandbox.builder(sandbox.folder, command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .redirectOutput(log.toFile())
                .start());
        Waiting.until("OpenCode listens", () -> Sandbox.read(log).contains("listening"));
        session = "/session/" + post("/session").join().text("id");
    }

    @Override
    public void say(Exchange exchange) {
        List<Object> parts = new ArrayList<>(List.of(object("type", "text", "text", exchange.prompt())));
        if (lastPrompt.isEmpty()) {
            // OpenCode does not record its instructions, but it does add an attached file's text to the prompt.
            parts.add(object(
                    "type",
                    "file",
                    "mime",
                    "text/plain",
                    "url",
                    instructions.toUri().toString()));
        }
        CompletableFuture<Json> answer = post(session + "/message", "parts", parts);
        Waiting.until("OpenCode has answered", () -> {
            for (Json question : send(request("/question")).join().items()) {
                post("/question/" + question.text("id") + "/reply", "answers", List.of(List.of(Step.Ask.ANSWER)))
                        .join();
            }
            return answer.isDone();
        });
        lastPrompt = answer.join().get("info").text("parentID");
    }

    @Override
    public void rewind() {
        post(session + "/revert", "messageID", lastPrompt).join();
    }

    @Override
    public void fork() {
        session = "/session/" + post(session + "/fork").join().text("id");
    }

    @Override
    public void compact() {
        post(session + "/summarize", "providerID", "stand-in", "modelID", "scripted")
                .join();
    }

    @Override
    public void close() {
        client.shutdownNow();
        server.destroy();
        Waiting.until("OpenCode has ended", () -> !server.isAlive());
    }

    private CompletableFuture<Json> post(String path, Object... namesAndValues) {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonText.write(object(namesAndValues)))));
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + path))
                .timeout(Waiting.PATIENCE);
    }

    private CompletableFuture<Json> send(HttpRequest.Builder request) {
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> {
                    System.out.println(response + " " + response.body());
                    if (response.statusCode() != 200) {
                        throw new AssertionError("OpenCode refused: " + response.body());
                    }
                    return JsonText.parse(response.body());
                });
    }
}
