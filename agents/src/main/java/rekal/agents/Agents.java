package rekal.agents;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import rekal.agents.settings.AgentSettings;
import rekal.capture.json.Json;
import rekal.capture.session.SessionRef;

/** The agents that are registered on the class path, in the order of their registration. */
public final class Agents {
    public static final List<Agent> ALL = ServiceLoader.load(Agent.class, Agent.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    private Agents() {}

    public static Optional<Agent> named(String source) {
        return ALL.stream().filter(agent -> agent.source().equals(source)).findFirst();
    }

    /** The agent that sent an event to a hook of the agent {@code owner}. Some agents run the hooks in other agents' files too. */
    public static Optional<Agent> senderOf(Json event, String owner) {
        return ALL.stream()
                .filter(agent -> agent.hooks()
                        .filter(hooks -> hooks.sentThrough(owner, event))
                        .isPresent())
                .findFirst()
                .or(() -> named(owner));
    }

    /** Every name that a session's source can have. */
    public static List<String> sources() {
        return Stream.concat(ALL.stream().map(Agent::source), Stream.of(SessionRef.IMPORTED))
                .toList();
    }

    /** The names of those that can be given rekal's MCP server. */
    public static List<String> withSettings() {
        return ALL.stream()
                .filter(agent -> !agent.settings(AgentSettings.SHARED).isEmpty())
                .map(Agent::source)
                .toList();
    }
}
