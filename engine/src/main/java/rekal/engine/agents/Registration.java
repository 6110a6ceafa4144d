package rekal.engine.agents;

import java.nio.file.Path;
import java.util.List;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;

/**
 * What telling an agent about rekal did in the caller's work tree, or in the user's own settings.
 *
 * @param files those that name rekal now
 * @param notes what was left undone, each with the reason
 */
public record Registration(String agent, List<String> files, List<String> notes) {
    /**
     * The folder that an agent's server answers for. That is the one that {@code --repo} names, unless rekal
     * itself wrote that into the settings of the repository in which the agent runs. Release 0.1 did, and meant that very
     * repository, which may since have been copied or moved.
     */
    public static Path servedFolder(Environment agent, String named) {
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
