package rekal.agents.cursor;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.agents.events.Tools;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.HookEntry;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Cursor's hooks. */
final class CursorHooks implements HookDialect {
    private static final String FILE = ".cursor/hooks.json";

    static Stream<SettingsEntry> entries() {
        return Stream.concat(
                Stream.of(new SettingsEntry.Companion(FILE, "version", 1)),
                Stream.of("sessionStart", "postToolUse", "stop", "sessionEnd", "preCompact")
                        .map(event -> new HookEntry(
                                FILE, event, Json.object("command", AgentSettings.hookCommand(Cursor.SOURCE)), false)));
    }

    @Override
    public HookEvent read(Json event, String folder) {
        Json output = Tools.parsed(event.get("tool_output"));
        return new HookEvent(
                event.text("conversation_id"),
                switch (event.text("hook_event_name")) {
                    case "sessionStart" -> new HookEvent.Started();
                    case "stop", "sessionEnd", "preCompact" -> new HookEvent.Paused();
                    case "postToolUse" ->
                        HookEvent.ofTool(
                                event.text("tool_name"),
                                event.get("tool_input"),
                                requireNonNullElse(event.textOrNull("cwd"), folder),
                                Optional.of(String.join(
                                                "\n",
                                                output.text("stdout"),
                                                output.text("stderr"),
                                                output.text("output")))
                                        .filter(_ -> output.number("exitCode") != 0));
                    default -> new HookEvent.Other();
                });
    }

    @Override
    public String answer(Json event, String text) {
        return JsonText.write(Map.of("additional_context", text));
    }
}
