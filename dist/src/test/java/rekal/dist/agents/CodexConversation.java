package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.nio.file.Path;
import java.util.List;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** Drives Codex by its app server, as its terminal and its editors do. */
final class CodexConversation implements Conversation {
    private final Peer server;
    private String thread;
    private String lastTurn = "";

    CodexConversation(Sandbox sandbox, Path program) {
        server = startServer(sandbox, program);
        thread = open("thread/start", "cwd", sandbox.folder);
    }

    static Peer startServer(Sandbox sandbox, Path program) {
        Peer server = new Peer(
                sandbox, List.of(program.toString(), "app-server"), Peer.Framing.LINES, CodexConversation::hear);
        server.call(
                "initialize",
                "clientInfo",
                object("name", "test", "version", "1"),
                "capabilities",
                object("experimentalApi", true));
        server.send("method", "initialized");
        return server;
    }

    @Override
    public void say(Exchange exchange) {
        Json started = server.call(
                "turn/start", "threadId", thread, "input", List.of(object("type", "text", "text", exchange.prompt())));
        lastTurn = started.get("turn").text("id");
        awaitTurn();
    }

    @Override
    public void rewind() {
        server.call("thread/revert", "threadId", thread, "beforeTurnId", lastTurn);
    }

    @Override
    public void fork() {
        thread = open("thread/fork", "threadId", thread);
    }

    @Override
    public void compact() {
        server.call("thread/compact/start", "threadId", thread);
        awaitTurn();
    }

    @Override
    public void close() {
        server.close();
    }

    private String open(String method, String name, Object value) {
        return server.call(method, name, value, "approvalPolicy", "never", "sandbox", "danger-full-access")
                .get("thread")
                .text("id");
    }

    private void awaitTurn() {
        server.await(message -> message.text("method").equals("turn/completed")
                && message.get("params").text("threadId").equals(thread));
    }

    private static void hear(Peer server, Json message) {
        if (message.text("method").equals("item/tool/requestUserInput")) {
            String question =
                    message.get("params").get("questions").items().getFirst().text("id");
            server.answer(message, object("answers", object(question, object("answers", List.of(Step.Ask.ANSWER)))));
        }
    }
}
