package rekal.agents.vscode;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.agents.events.Tools;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.ToolUse;

/** Copilot Chat has no hooks of its own. It runs Copilot CLI's and Claude Code's, for every tool, whatever their matchers say. */
final class ChatHooks implements HookDialect {
    @Override
    public boolean sentThrough(String owner, Json event) {
        return event.text("transcript_path").contains(CopilotChat.EVENT_LOGS);
    }

    @Override
    public HookEvent read(Json event, String folder) {
        String working = requireNonNullElse(event.textOrNull("cwd"), folder);
        return new HookEvent(
                requireNonNullElse(event.textOrNull("session_id", "sessionId"), ""),
                working,
                switch (nameOf(event)) {
                    case "SessionStart" -> new HookEvent.Started();
                    case "PreToolUse" -> HookEvent.before(usesOf(event, working));
                    // It tells no exit code, so the output alone shows a failure.
                    case "PostToolUse" ->
                        HookEvent.after(usesOf(event, working), Optional.of(event.text("tool_response")));
                    case "Stop", "SessionEnd", "PreCompact" -> new HookEvent.Paused();
                    default -> new HookEvent.Other();
                });
    }

    private static String nameOf(Json event) {
        return requireNonNullElse(event.textOrNull("hook_event_name", "hookEventName"), "");
    }

    private static List<ToolUse> usesOf(Json event, String folder) {
        String tool = event.text("tool_name");
        Json arguments = Tools.parsed(event.get("tool_input"));
        return ChatTools.uses(tool, arguments, folder).orElseGet(() -> HookEvent.usesOf(tool, arguments, folder));
    }

    @Override
    public String answer(Json event, String text) {
        return JsonText.write(
                Map.of("hookSpecificOutput", Json.object("hookEventName", nameOf(event), "additionalContext", text)));
    }
}
