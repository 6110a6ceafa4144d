package rekal.dist.agents;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** An agent that rekal also starts, as the writer of notes. */
interface WritingAgent extends HookedAgent {
    /** Has the user's own settings run a program, as a hook and as an MCP server. */
    void addHookAndServer(Sandbox sandbox, Path hook, Path server);

    /** The agent's name on the PATH. */
    String programName();

    /** In the form that three of the agents share. */
    static void addHookAtStart(Path settings, Path hook) {
        Map<String, Object> command = Json.object("type", "command", "command", hook);
        RealAgent.set(settings, List.of(Map.of("hooks", List.of(command))), "hooks", "SessionStart");
    }
}
