package rekal.dist.agents;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.capture.json.Json;

/** One reply of the scripted model: some words, and usually a tool call. Files are named from the repository's root. */
sealed interface Step {
    String words();

    record Run(String words, String command) implements Step {}

    /** Some agents refuse to edit a file that they have not read. */
    record Read(String words, String file) implements Step {}

    record Edit(String words, String file, String oldLine, String newLine) implements Step {}

    /** Calls rekal's MCP tool {@code why}. */
    record AskWhy(String words, String target) implements Step {}

    /** Asks the person to choose between {@link #ANSWER} and {@link #OTHER_CHOICE}. */
    record Ask(String words, String question) implements Step {
        static final String ANSWER = "Keep them for a week";
        static final String OTHER_CHOICE = "Drop them at once";

        /** In the form that most agents' tools share, with a tool's own fields added. */
        List<Map<String, Object>> questions(Object... namesAndValues) {
            List<Map<String, Object>> options = Stream.of(ANSWER, OTHER_CHOICE)
                    .map(label -> Json.object("label", label, "description", "One way"))
                    .toList();
            Map<String, Object> fields = Json.object("question", question, "header", "Uploads", "options", options);
            fields.putAll(Json.object(namesAndValues));
            return List.of(fields);
        }
    }

    /** Starts a subagent, which answers its task with the report. */
    record Delegate(String words, String task, String report) implements Step {}

    /** A subagent's last reply. */
    record Report(String words) implements Step {}

    /** Words without a tool call, which end the session. */
    record Finish(String words) implements Step {}
}
