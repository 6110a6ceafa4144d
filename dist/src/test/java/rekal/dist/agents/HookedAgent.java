package rekal.dist.agents;

import java.nio.file.Path;
import java.util.List;
import rekal.testkit.Sandbox;

/** An agent that {@code rekal init --agent} sets up. */
interface HookedAgent extends RealAgent {
    /** Approves what {@code rekal init} has installed, as a user would. */
    void approveRekal(Sandbox sandbox, Path modules);

    /** The arguments for one session without a terminal. */
    List<String> arguments(String prompt);

    /** The name by which the model knows one of rekal's tools. */
    String rekalTool();
}
