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
 * The edits and failed commands of a recorded transcript, as the agent would have given them to its hooks.
 *
 * @param events JSON, in order
 */
public record RecordedCalls(Path file, String session, Instant start, Instant end, List<Event> events) {
    /** {@code id} is the same in a transcript that repeats the call. */
    public record Event(String id, boolean isFailure, Map<String, @Nullable Object> fields) {}

    public static RecordedCalls of(Path file) {
        Map<String, Json> commands = new HashMap<>();
        List<Event> events = new ArrayList<>();
        NavigableSet<Instant> times = new TreeSet<>();
        String session = Folders.stem(file);
        Sandbox.read(file).lines().map(JsonText::parse).forEach(record -> {
            Optional.ofNullable(Fields.time(record.get("timestamp"))).ifPresent(times::add);
            for (Json block : record.get("message").get("content").items()) {
                Json command = commands.get(block.text("tool_use_id"));
                if (block.text("name").equals("Bash")) {
                    commands.put(block.text("id"), block.get("input"));
                } else if (block.text("name").equals("Edit")) {
                    events.add(new Event(
                            block.text("id"),
                            false,
                            Json.object(
                                    "session_id",
                                    session,
                                    "hook_event_name",
                                    "PreToolUse",
                                    "tool_name",
                                    "Edit",
                                    "tool_input",
                                    block.get("input").value())));
                } else if (command != null
                        && block.get("is_error").isTrue()
                        && Fields.content(block.get("content")).startsWith("Exit code")) {
                    events.add(new Event(
                            block.text("tool_use_id"),
                            true,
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
                events);
    }
}
