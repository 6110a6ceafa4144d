package rekal.dist.agents;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.WholeRecords;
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

    /** Has the user's own settings run a program, as a hook and as an MCP server. */
    void addHookAndServer(Sandbox sandbox, Path hook, Path server);

    /** Approves what {@code rekal init} has installed, as a user would. */
    void approveRekal(Sandbox sandbox, Path modules);

    /** The agent's name on the PATH. */
    String programName();

    /** Its program, given the {@code node_modules} that holds it. */
    Path program(Path modules);

    /** The arguments for one session without a terminal. */
    List<String> arguments(String prompt);

    /** The names of the tools in a request. A request without any is a side job, such as finding a title. */
    List<String> offeredTools(Json request);

    /** The name by which the model knows one of rekal's tools. */
    String rekalTool();

    /** The server-sent events that make the model take a step. The id is new for each reply. */
    String reply(Step step, String id, Path repository);

    /** Sets a value in a file of settings, which is made if need be. */
    static void set(Path file, Object value, String... path) {
        Sandbox.write(
                file,
                with(WholeRecords.jsonOrAbsent(file), List.of(path), value).toString());
    }

    private static Json with(Json settings, List<String> path, Object value) {
        if (path.isEmpty()) {
            return new Json(value);
        }
        Map<String, Json> fields = settings.fields();
        fields.put(path.getFirst(), with(settings.get(path.getFirst()), path.subList(1, path.size()), value));
        return new Json(fields);
    }

    /** In the form that three of the agents share. */
    static void addHookAtStart(Path settings, Path hook) {
        Map<String, Object> command = Json.object("type", "command", "command", hook);
        set(settings, List.of(Map.of("hooks", List.of(command))), "hooks", "SessionStart");
    }

    /** The processor's name in the packages that hold native programs. */
    static String processor() {
        return System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
    }
}
