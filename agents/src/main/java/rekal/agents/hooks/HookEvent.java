package rekal.agents.hooks;

import java.util.List;
import java.util.Optional;
import rekal.agents.events.ApplyPatch;
import rekal.agents.events.Tools;
import rekal.capture.json.Json;
import rekal.capture.session.ToolUse;

/**
 * What an agent's hook reports.
 *
 * @param session the agent's own id for it
 */
public record HookEvent(String session, Occasion occasion) {
    /** What happened. */
    public sealed interface Occasion {}

    /** Nothing that rekal acts on. */
    public record Other() implements Occasion {}

    /** A new session, and not one that is resumed. */
    public record Started() implements Occasion {}

    /** The session goes on with a summary in place of its past. */
    public record Compacted() implements Occasion {}

    /** A turn or the session ends, or compaction is near. */
    public record Paused() implements Occasion {}

    /** Some edits, about to be made or just made. */
    public record Edited(List<ToolUse> edits) implements Occasion {}

    /** A shell command that failed, or of which the agent does not tell. */
    public record Failed(String command, String output) implements Occasion {}

    /** For a call of any tool. {@code failure} is its output, if it may have failed. */
    public static Occasion ofTool(String tool, Json arguments, String folder, Optional<String> failure) {
        Json given = Tools.parsed(arguments);
        List<ToolUse> patched =
                tool.equals(ApplyPatch.TOOL) ? ApplyPatch.edits(given.text("command"), folder) : List.of();
        List<ToolUse> uses = patched.isEmpty() ? Tools.uses(tool, given, folder) : patched;
        String command = uses.getFirst().command();
        if (command != null) {
            return failure.<Occasion>map(output -> new Failed(command, output)).orElseGet(Other::new);
        }
        return uses.getFirst().edit() ? new Edited(uses) : new Other();
    }
}
