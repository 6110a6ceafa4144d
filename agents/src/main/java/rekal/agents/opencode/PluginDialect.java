package rekal.agents.opencode;

import java.nio.file.Path;
import java.util.Optional;
import rekal.agents.events.Tools;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.capture.json.Json;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** What rekal's own plugin for OpenCode sends. It takes plain text for an answer. */
final class PluginDialect implements HookDialect {
    @Override
    public HookEvent read(Json event, String folder) {
        return new HookEvent(
                event.text("session"),
                folder,
                switch (event.text("event")) {
                    case "start" -> new HookEvent.Started();
                    case "compacted" -> new HookEvent.Compacted();
                    case "pause" -> new HookEvent.Paused();
                    case "tool" ->
                        HookEvent.after(
                                HookEvent.usesOf(event.text("tool"), event.get("args"), folder).stream()
                                        .map(use -> withOldFile(use, event.get("deleted")))
                                        .toList(),
                                Optional.of(event.text("output")).filter(_ -> event.number("exit") != 0));
                    default -> new HookEvent.Other();
                });
    }

    /** A patch's result has a diff for each file that it deleted. */
    private static ToolUse withOldFile(ToolUse use, Json deleted) {
        String path = use.path();
        if (path == null || use.written().extent() != Written.Extent.DELETED_FILE) {
            return use;
        }
        return deleted.items().stream()
                .filter(file ->
                        Path.of(file.text("filePath")).equals(Path.of(path).normalize()))
                .findFirst()
                .map(file -> Tools.written(file.text("patch")).replaced())
                .map(old -> ToolUse.editing(use.tool(), path, Written.deletedFile(old)))
                .orElse(use);
    }

    @Override
    public String answer(Json event, String text) {
        return text;
    }
}
