package rekal.agents.demo;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;

/** An agent that takes part in the demo. */
@API(status = INTERNAL)
public interface SceneWriter {
    /** A file of JSON Lines, by its path from the home folder. */
    record DemoFile(String path, List<Object> records) {}

    /** The transcript that the agent would have written. */
    DemoFile transcriptOf(Scene scene);
}
