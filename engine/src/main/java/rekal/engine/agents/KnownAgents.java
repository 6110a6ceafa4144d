package rekal.engine.agents;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Survey;
import rekal.capture.reader.FileStamp;

/** What the command line may know about the agents. Only the engine uses their module. */
public final class KnownAgents {
    private KnownAgents() {}

    /** The agents whose transcripts are read, as {@code --source} names them. */
    public static List<String> sources() {
        return Agents.sources();
    }

    /** The agents that a {@link Registrar} can set up. */
    public static List<String> registrable() {
        return Agents.withSettings();
    }

    /** What the user must still approve in an agent, before it takes rekal's settings. */
    public static Optional<String> approvalIn(String agent) {
        return Agents.named(agent).flatMap(Agent::approval);
    }

    /** As {@link #approvalIn}, after a {@link GlobalRegistrar} has set it up. */
    public static Optional<String> globalApprovalIn(String agent) {
        return Agents.named(agent).flatMap(Agent::globalApproval);
    }

    /** The transcripts that may belong to a repository. A stamp that has changed means there is something to capture. */
    public static Map<Path, FileStamp> transcriptsOf(Repository repository) {
        return Survey.of(repository, Agents.ALL).stamps();
    }
}
