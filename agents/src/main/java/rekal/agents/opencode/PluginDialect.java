package rekal.agents.opencode;

import java.util.Optional;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.capture.json.Json;

/** What rekal's own plugin for OpenCode sends. It takes plain text for an answer. */
final class PluginDialect implements HookDialect {
    @Override
    public HookEvent read(Json event, String folder) {
        return new HookEvent(
                event.text("session"),
                switch (event.text("event")) {
                    case "start" -> new HookEvent.Started();
                    case "compacted" -> new HookEvent.Compacted();
                    case "pause" -> new HookEvent.Paused();
                    case "tool" ->
                        HookEvent.ofTool(
                                event.text("tool"),
                                event.get("args"),
                                folder,
                                Optional.of(event.text("output")).filter(_ -> event.number("exit") != 0));
                    default -> new HookEvent.Other();
                });
    }

    @Override
    public String answer(Json event, String text) {
        return text;
    }
}
