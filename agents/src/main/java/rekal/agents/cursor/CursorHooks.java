package rekal.agents.cursor;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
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
import rekal.capture.session.ToolUse;

/** Cursor's hooks. */
final class CursorHooks implements HookDialect {
    private static final String FILE = ".cursor/hooks.json";

    static Stream<SettingsEntry> entries() {
        return Stream.concat(
                Stream.of(new SettingsEntry.Companion(FILE, "version", 1)),
                Stream.of("sessionStart", "postToolUse", "postToolUseFailure", "stop", "sessionEnd", "preCompact")
                        .map(event -> new HookEntry(
                                FILE, event, Json.object("command", AgentSettings.hookCommand(Cursor.SOURCE)), false)));
    }

    /** It also runs the hooks in Claude Code's files, with events of its own form. */
    @Override
    public boolean sentThrough(String owner, Json event) {
        return event.get("cursor_version").isPresent()
                || (event.get("conversation_id").isText()
                        && event.get("workspace_roots").isPresent());
    }

    @Override
    public HookEvent read(Json event, String folder) {
        List<String> roots = event.get("workspace_roots").texts();
        String working = requireNonNullElse(event.textOrNull("cwd"), roots.size() == 1 ? roots.getFirst() : folder);
        return new HookEvent(
                event.text("conversation_id"),
                working,
                switch (event.text("hook_event_name")) {
                    case "sessionStart" -> new HookEvent.Started();
                    case "stop", "sessionEnd", "preCompact" -> new HookEvent.Paused();
                    case "postToolUse" -> HookEvent.after(usesOf(event, working), failureIn(event));
                    case "postToolUseFailure" -> HookEvent.failed(usesOf(event, working), event.text("error_message"));
                    // That includes preToolUse, where Cursor takes an answer for a decision on the call.
                    default -> new HookEvent.Other();
                });
    }

    private static List<ToolUse> usesOf(Json event, String folder) {
        return HookEvent.usesOf(event.text("tool_name"), event.get("tool_input"), folder);
    }

    private static Optional<String> failureIn(Json event) {
        Json output = Tools.parsed(event.get("tool_output"));
        return Optional.of(String.join("\n", output.text("stdout"), output.text("stderr"), output.text("output")))
                .filter(_ -> output.number("exitCode") != 0);
    }

    @Override
    public String answer(Json event, String text) {
        return JsonText.write(Map.of("additional_context", text));
    }
}
