package rekal.dist.agents;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** How to install and run one coding agent, and how its model's API answers. */
interface RealAgent {
    String MADE_UP_KEY = "made-up-key";

    static RealAgent named(String name) {
        return Stream.of(new ClaudeCode(), new Codex(), new GeminiCli(), new OpenCode())
                .filter(agent -> agent.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The name that {@code rekal init --agent} takes. */
    String name();

    /** The npm package, with its version. */
    String npmPackage();

    /** Points the agent at the stand-in, and turns its telemetry and updates off. */
    void configure(Sandbox sandbox, String url);

    /** Approves what {@code rekal init} has installed, as a user would. */
    void approveRekal(Sandbox sandbox, Path modules);

    /** The command for one session without a terminal, given the {@code node_modules} that holds the agent. */
    List<String> command(Path modules, String prompt);

    /** The names of the tools in a request. A request without any is a side job, such as finding a title. */
    List<String> offeredTools(Json request);

    /** The name by which the model knows one of rekal's tools. */
    String rekalTool();

    /** The server-sent events that make the model take a step. The id is new for each reply. */
    String reply(Step step, String id, Path repository);

    /** The processor's name in the packages that hold native programs. */
    static String processor() {
        return System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
    }
}
