package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** Drives Copilot CLI by the server that its SDK uses. */
final class CopilotCliConversation implements Conversation {
    private final Peer server;
    private final Path folder;

    /** The server does not take it from the variables, as the terminal does. */
    private final Map<String, Object> provider;

    private String session = UUID.randomUUID().toString();

    CopilotCliConversation(Sandbox sandbox, Path program) {
        folder = sandbox.folder;
        provider = object("type", "openai", "baseUrl", sandbox.variables.get("COPILOT_PROVIDER_BASE_URL"));
        List<String> command = List.of(program.toString(), "--headless", "--stdio", "--no-auto-update");
        server = new Peer(sandbox, command, Peer.Framing.CONTENT_LENGTH, this::hear);
        server.call("connect");
        open("session.create");
    }

    @Override
    public void say(Exchange exchange) {
        server.call("session.send", "sessionId", session, "prompt", exchange.prompt());
        server.await(message -> message.get("params").get("event").text("type").equals("session.idle"));
    }

    @Override
    public void rewind() {
        Json points = server.call("session.history.listRewindPoints", "sessionId", session);
        String prompt = points.get("points").items().getLast().text("eventId");
        server.call("session.history.rewind", "sessionId", session, "eventId", prompt, "mode", "conversation");
    }

    @Override
    public void fork() {
        String fork = server.call("sessions.fork", "sessionId", session).text("sessionId");
        server.call("sessions.close", "sessionId", session);
        session = fork;
        open("session.resume");
    }

    @Override
    public void compact() {
        server.call("session.history.compact", "sessionId", session);
    }

    @Override
    public void close() {
        try (server) {
            server.call("sessions.close", "sessionId", session);
        }
    }

    private void open(String method) {
        server.call(
                method,
                "sessionId",
                session,
                "workingDirectory",
                folder,
                "provider",
                provider,
                "model",
                "scripted",
                "streaming",
                true,
                "requestPermission",
                true,
                "requestUserInput",
                true,
                "enableConfigDiscovery",
                true,
                "enableFileChangeTracking",
                true);
    }

    private void hear(Peer peer, Json message) {
        Json event = message.get("params").get("event");
        if (message.text("method").equals("userInput.request")) {
            peer.answer(message, object("answer", Step.Ask.ANSWER, "wasFreeform", false));
        } else if (event.text("type").equals("permission.requested")) {
            String request = event.get("data").text("requestId");
            peer.send(
                    "jsonrpc",
                    "2.0",
                    "id",
                    request,
                    "method",
                    "session.permissions.handlePendingPermissionRequest",
                    "params",
                    object("sessionId", session, "requestId", request, "result", object("kind", "approve-once")));
        }
    }
}
