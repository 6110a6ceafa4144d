package rekal.agents.kiro;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Kiro's hooks. Only what one prints at a session's start reaches the model. */
final class KiroHooks implements HookDialect {
    private record Hook(String name, String trigger, Action action) {}

    private record Action(String type, String command) {}

    private record HookFile(String version, List<Hook> hooks) {}

    static SettingsEntry entry() {
        Action action = new Action("command", AgentSettings.hookCommand(Kiro.SOURCE));
        return new SettingsEntry.OwnHooks(
                ".kiro/hooks/rekal.json",
                JsonText.write(new HookFile(
                                "v1",
                                List.of(
                                        new Hook("rekal-recall", "SessionStart", action),
                                        new Hook("rekal-capture", "Stop", action))))
                        + "\n");
    }

    @Override
    public HookEvent read(Json event, String folder) {
        return new HookEvent(
                event.text("session_id"),
                requireNonNullElse(event.textOrNull("cwd"), folder),
                switch (event.text("hook_event_name").toLowerCase(Locale.ROOT)) {
                    case "sessionstart", "agentspawn" -> new HookEvent.Started();
                    case "stop" -> new HookEvent.Paused();
                    default -> new HookEvent.Other();
                });
    }

    @Override
    public String answer(Json event, String text) {
        return text;
    }
}
