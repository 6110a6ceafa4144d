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
 * @param folder where the agent works now, which need not be where it runs its hooks
 */
public record HookEvent(String session, String folder, Occasion occasion) {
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

    /**
     * Some edits, each with a path.
     *
     * @param made whether the files have them already. Otherwise they are about to be made
     */
    public record Edited(List<ToolUse> edits, boolean made) implements Occasion {}

    /** A shell command that failed, or of which the agent does not tell. */
    public record Failed(String command, String output) implements Occasion {}

    /** What a call of any tool does. */
    public static List<ToolUse> usesOf(String tool, Json arguments, String folder) {
        Json given = Tools.parsed(arguments);
        // An agent may report a patch under the name of another agent's editor.
        List<ToolUse> patched =
                ApplyPatch.edits(tool.equals(ApplyPatch.TOOL) ? given.text("command") : given.text(), folder);
        return patched.isEmpty() ? Tools.uses(tool, given, folder) : patched;
    }

    /** For a call that is about to run. */
    public static Occasion before(List<ToolUse> uses) {
        return edited(uses, false);
    }

    /** For a call that has run. {@code failure} is its output, if it is a command that may have failed. */
    public static Occasion after(List<ToolUse> uses, Optional<String> failure) {
        Occasion edited = edited(uses, true);
        return edited instanceof Other && failure.isPresent() ? failed(uses, failure.get()) : edited;
    }

    /** For a call that failed. If it was an edit, nothing has changed. */
    public static Occasion failed(List<ToolUse> uses, String output) {
        String command = uses.isEmpty() ? null : uses.getFirst().command();
        return command == null ? new Other() : new Failed(command, output);
    }

    private static Occasion edited(List<ToolUse> uses, boolean made) {
        List<ToolUse> edits =
                uses.stream().filter(use -> use.edit() && use.path() != null).toList();
        return edits.isEmpty() ? new Other() : new Edited(edits, made);
    }
}
