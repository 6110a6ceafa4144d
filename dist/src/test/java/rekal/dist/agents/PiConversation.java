package rekal.dist.agents;

import java.nio.file.Path;
import java.util.List;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** Drives Pi in its RPC mode. */
final class PiConversation implements Conversation {
    /** That mode lacks {@code /tree}, so a command makes the call that {@code /tree} makes. */
    private static final String EXTENSION = """
            export default (pi) => pi.registerCommand("back", {
              handler: async (entry, context) => { await context.navigateTree(entry, { summarize: false }); },
            });
            """;

    private final Peer agent;

    PiConversation(Sandbox sandbox, Path program) {
        Sandbox.write(sandbox.home.resolve(".pi/agent/extensions/back.js"), EXTENSION);
        agent = new Peer(sandbox, List.of(program.toString(), "--mode", "rpc"), Peer.Framing.LINES, (_, _) -> {});
    }

    @Override
    public void say(Exchange exchange) {
        command("type", "prompt", "message", exchange.prompt());
        agent.await(message -> message.text("type").equals("agent_settled"));
    }

    @Override
    public void rewind() {
        Json last = command("type", "get_fork_messages").get("messages").items().getLast();
        command("type", "prompt", "message", "/back " + last.text("entryId"));
    }

    @Override
    public void fork() {
        command("type", "clone");
    }

    @Override
    public void compact() {
        command("type", "compact");
    }

    @Override
    public void close() {
        agent.close();
    }

    private Json command(Object... namesAndValues) {
        agent.request(namesAndValues);
        Json response = agent.await(message -> message.text("type").equals("response"));
        if (!response.get("success").isTrue()) {
            throw new AssertionError("Pi refused: " + response);
        }
        return response.get("data");
    }
}
