package rekal.agents.opencode;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.GlobalSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.capture.Environment;
import rekal.capture.reader.Folders;
import rekal.capture.text.Resources;

/** OpenCode, with its settings and rekal's plugin for it. */
public final class OpenCode extends OpenCodeReader {
    private static final String SETTINGS = "opencode.json";
    private static final String PLUGIN = "plugins/rekal.js";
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
        return entries(
                SETTINGS,
                settings,
                new SettingsEntry.OwnHooks(".opencode/" + PLUGIN, plugin(), EARLIER_PLUGINS),
                AgentSettings.skill(".opencode"));
    }

    /** It merges {@code opencode.json} with an {@code opencode.jsonc} beside it, so that one need not be touched. */
    @Override
    public List<SettingsEntry> globalSettings(Environment environment) {
        Path folder = Folders.config(environment).resolve("opencode");
        return entries(
                folder.resolve(SETTINGS).toString(),
                GlobalSettings.SERVER,
                new SettingsEntry.OwnHooks(folder.resolve(PLUGIN).toString(), GlobalSettings.withUsersScript(plugin())),
                GlobalSettings.skill(folder));
    }

    private static String plugin() {
        return Resources.text(OpenCode.class, "plugin.js");
    }

    private static List<SettingsEntry> entries(
            String file, AgentSettings settings, SettingsEntry plugin, SettingsEntry skill) {
        return List.of(
                new SettingsEntry.Companion(file, "$schema", null),
                plugin,
                new SettingsEntry.Server(
                        file, List.of("mcp"), AgentSettings.NAME, new LocalServer("local", settings.command())),
                skill);
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new PluginDialect());
    }
}
