package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** Drives Claude Code by the stream of JSON that its SDK uses. */
final class ClaudeCodeConversation implements Conversation {
    private final Sandbox sandbox;
    private final Path program;
    private Peer agent;
    private String session = "";
    private String lastAnswer = "";
    private String beforeLastPrompt = "";

    ClaudeCodeConversation(Sandbox sandbox, Path program) {
        this.sandbox = sandbox;
        this.program = program;
        agent = start();
    }

    @Override
    public void say(Exchange exchange) {
        send(exchange.prompt());
    }

    private void send(String prompt) {
        beforeLastPrompt = lastAnswer;
        agent.request("type", "user", "message", object("role", "user", "content", prompt));
        session = agent.await(message -> message.text("type").equals("result")).text("session_id");
    }

    @Override
    public void rewind() {
        agent.close();
        agent = start("--resume", session, "--resume-session-at", beforeLastPrompt);
    }

    @Override
    public void fork() {
        agent.close();
        agent = start("--resume", session, "--fork-session");
    }

    @Override
    public void compact() {
        send("/compact");
    }

    @Override
    public void close() {
        agent.close();
    }

    private Peer start(String... options) {
        List<String> command = new ArrayList<>(List.of(program.toString(), "-p", "--verbose"));
        command.addAll(List.of("--input-format", "stream-json", "--output-format", "stream-json"));
        command.addAll(List.of("--permission-mode", "acceptEdits", "--permission-prompt-tool", "stdio"));
        command.addAll(List.of(options));
        return new Peer(sandbox, command, Peer.Framing.LINES, this::hear);
    }

    private void hear(Peer peer, Json message) {
        if (message.text("type").equals("assistant")) {
            lastAnswer = message.text("uuid");
        }
        Json request = message.get("request");
        if (request.text("subtype").equals("can_use_tool")) {
            // The answer to a question goes back as a part of the tool's input.
            Map<String, Json> input = request.get("input").fields();
            for (Json question : request.get("input").get("questions").items()) {
                input.put("answers", new Json(object(question.text("question"), Step.Ask.ANSWER)));
            }
            Map<String, Object> response = object("subtype", "success", "request_id", message.text("request_id"));
            response.put("response", object("behavior", "allow", "updatedInput", input));
            peer.send("type", "control_response", "response", response);
        }
    }
}
