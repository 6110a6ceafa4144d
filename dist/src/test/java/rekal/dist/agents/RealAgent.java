package rekal.dist.agents;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.WholeRecords;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Feature;

/** How to install and run one coding agent, and how its model's API answers. */
interface RealAgent {
    String MADE_UP_KEY = "made-up-key";

    static RealAgent named(String name) {
        return Stream.of(new ClaudeCode(), new Codex(), new GeminiCli(), new OpenCode(), new CopilotCli(), new Pi())
                .filter(agent -> agent.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Rekal's name for it. */
    String name();

    String npmPackage();

    String pinnedVersion();

    /** Points the agent at the stand-in, and turns its telemetry and updates off. */
    void configure(Sandbox sandbox, String url);

    /** Its program, given the {@code node_modules} that holds it. */
    Path program(Path modules);

    /** Where it keeps its transcripts, from the home folder. */
    String transcripts();

    /** The file in a repository whose text it adds to a conversation. */
    default String instructionsFile() {
        return "AGENTS.md";
    }

    /** What it can be driven to. */
    default Set<Feature> features() {
        return EnumSet.allOf(Feature.class);
    }

    /** Whether a rewind removes turns from the transcript, where other agents record that they were taken back. */
    default boolean deletesRewoundTurns() {
        return false;
    }

    /** Whether rekal takes its tokens from a total that is written as a session ends. */
    default boolean countsTokensAtTheEnd() {
        return false;
    }

    /** Starts it in the sandbox's folder, in a mode that takes one prompt after another. */
    Conversation open(Sandbox sandbox, Path modules);

    /** The names of the tools in a request. A request without any is a side job, such as finding a title. */
    List<String> offeredTools(Json request);

    /** The server-sent events that make the model take a step. */
    String events(Reply reply);

    /** The answer to a request for a summary that wants no events. Empty if the agent makes no such request. */
    default Optional<String> wholeSummary(Reply reply) {
        return Optional.empty();
    }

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

    /** The processor's name in the packages that hold native programs. */
    static String processor() {
        return System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
    }
}
