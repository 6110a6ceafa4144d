package rekal.bench.corpus;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.Fields;
import rekal.capture.reader.Folders;
import rekal.testkit.Sandbox;

/**
 * The edits, whole-file writes and failed commands of a recorded transcript, as the agent would have given them to its hooks.
 *
 * @param events JSON, in order
 * @param originals by the id of an edit or a write, what its file held before, where that was recorded. Empty for a new file
 */
public record RecordedCalls(
        Path file, String session, Instant start, Instant end, List<Event> events, Map<String, String> originals) {
    /** What the hook is called for. */
    public enum Kind {
        FAILURE,
        EDIT,
        WRITE
    }

    /** {@code id} is the same in a transcript that repeats the call. */
    public record Event(String id, Kind kind, Map<String, @Nullable Object> fields) {}

    public static RecordedCalls of(Path file) {
        Map<String, Json> commands = new HashMap<>();
        Map<String, String> originals = new HashMap<>();
        List<Event> events = new ArrayList<>();
        NavigableSet<Instant> times = new TreeSet<>();
        String session = Folders.stem(file);
        Sandbox.read(file).lines().map(JsonText::parse).forEach(record -> {
            Optional.ofNullable(Fields.time(record.get("timestamp"))).ifPresent(times::add);
            Json result = record.get("toolUseResult");
            for (Json block : record.get("message").get("content").items()) {
                Json command = commands.get(block.text("tool_use_id"));
                String tool = block.text("name");
                if (tool.equals("Bash")) {
                    commands.put(block.text("id"), block.get("input"));
                } else if (tool.equals("Edit") || tool.equals("Write")) {
                    events.add(new Event(
                            block.text("id"),
                            tool.equals("Edit") ? Kind.EDIT : Kind.WRITE,
                            beforeTool(session, tool, block.get("input").value())));
                } else if (result.get("originalFile").isText()
                        || result.text("type").equals("create")) {
                    originals.put(block.text("tool_use_id"), result.text("originalFile"));
                } else if (command != null
                        && block.get("is_error").isTrue()
                        && Fields.content(block.get("content")).startsWith("Exit code")) {
                    events.add(new Event(
                            block.text("tool_use_id"),
                            Kind.FAILURE,
                            Json.object(
                                    "session_id",
                                    session,
                                    "hook_event_name",
                                    "PostToolUseFailure",
                                    "tool_name",
                                    "Bash",
                                    "tool_input",
                                    command.value(),
                                    "error",
                                    Fields.content(block.get("content")))));
                }
            }
        });
        return new RecordedCalls(
                file,
                session,
                times.isEmpty() ? Instant.EPOCH : times.getFirst(),
                times.isEmpty() ? Instant.EPOCH : times.getLast(),
                events,
                originals);
    }

    /** The event that the agent sends before it runs a tool. */
    public static Map<String, @Nullable Object> beforeTool(String session, String tool, @Nullable Object input) {
        return Json.object(
                "session_id", session, "hook_event_name", "PreToolUse", "tool_name", tool, "tool_input", input);
    }
}
