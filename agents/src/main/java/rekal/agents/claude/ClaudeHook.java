package rekal.agents.claude;

import java.io.IOException;
import java.util.List;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.JsonEdit;
import rekal.agents.settings.SettingsEntry;

/** Has Claude Code ask for a capture at one of its events. */
record ClaudeHook(String file, String event) implements SettingsEntry {
    private static final int TIMEOUT_SECONDS = 60;

    private record Group(List<Command> hooks) {}

    private record Command(String type, String command, int timeout) {}

    @Override
    public String addTo(String text) throws IOException {
        if (!removeFrom(text).equals(text)) {
            return text;
        }
        Group group = new Group(List.of(new Command("command", AgentSettings.CAPTURE, TIMEOUT_SECONDS)));
        return JsonEdit.of(text).add(List.of("hooks", event), "", group).text();
    }

    @Override
    public String removeFrom(String text) throws IOException {
        return JsonEdit.without(text, List.of("hooks", event, "", "hooks"), (_, hook) -> hook.contains("/rekal/hook"));
    }
}
