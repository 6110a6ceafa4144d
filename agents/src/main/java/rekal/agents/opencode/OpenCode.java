package rekal.agents.opencode;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.capture.text.Resources;

/** OpenCode, with its settings and rekal's plugin for it. */
public final class OpenCode extends OpenCodeReader {
    private static final Set<String> EARLIER_PLUGINS =
            Set.of("b6898aaa6ba7b1385a8cadb7058d50d569004369dda17f84566f9ec46b5b1f18");

    private record LocalServer(String type, List<String> command) {}

    public OpenCode() {
        super("opencode");
    }

    @Override
    public Optional<AgentWriter> writer(HeldSession session) throws IOException {
        return Optional.of(OpenCodeWriter.of(session));
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return List.of(
                new SettingsEntry.Companion("opencode.json", "$schema", null),
                new SettingsEntry.OwnHooks(
                        ".opencode/plugins/rekal.js", Resources.text(OpenCode.class, "plugin.js"), EARLIER_PLUGINS),
                new SettingsEntry.Server(
                        "opencode.json",
                        List.of("mcp"),
                        AgentSettings.NAME,
                        new LocalServer("local", settings.command())),
                AgentSettings.skill(".opencode"));
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new PluginDialect());
    }
}
