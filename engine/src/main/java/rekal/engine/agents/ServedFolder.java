package rekal.engine.agents;

import java.nio.file.Path;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;

/** Tells which repository an agent's server is to answer for. */
public final class ServedFolder {
    private ServedFolder() {}

    /**
     * The folder that {@code --repo} names, unless rekal itself wrote that into the settings of the repository in which the agent runs.
     * Release 0.1 did, and meant that very repository, which may since have been copied or moved.
     */
    public static Path of(Environment agent, String named) {
        try {
            if (named.startsWith("/") && new Registrar(Repository.open(agent)).wrote(named)) {
                return agent.folder();
            }
        } catch (RekalException _) {
            // The agent runs outside any repository.
        }
        return agent.resolve(named);
    }
}
