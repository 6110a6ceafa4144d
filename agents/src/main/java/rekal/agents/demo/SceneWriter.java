package rekal.agents.demo;

import java.util.List;

/** An agent that takes part in the demo. */
public interface SceneWriter {
    /** A file of JSON Lines, by its path from the home folder. */
    record DemoFile(String path, List<Object> records) {}

    /** The transcript that the agent would have written. */
    DemoFile transcriptOf(Scene scene);
}
