package rekal.agents.settings;

import java.nio.file.Path;
import java.util.List;

/**
 * Makes the entries for an agent's user-level settings, which hold in every folder. They name no path of this machine, since many
 * people keep these files among their dotfiles.
 */
public final class GlobalSettings {
    /** The script that all of them call, from the home folder. No variable moves it, because agents pass few on to a server. */
    public static final String SCRIPT = ".local/state" + AgentSettings.HOOK_SCRIPT;

    private static final String SCRIPT_AT_HOME = "~/" + SCRIPT;

    /** The server has the same name as a repository's own, so an agent that finds both starts one. */
    public static final AgentSettings SERVER =
            new AgentSettings(List.of("sh", "-c", "exec sh " + SCRIPT_AT_HOME + " mcp"), false);

    private static final String ELSEWHERE =
            "\nIf rekal says that it is not set up in this repository, go on without it. Run `rekal init` only if the user asks for that.\n";

    private GlobalSettings() {}

    public static String hookCommand(String agent) {
        return withUsersScript(AgentSettings.hookCommand(agent));
    }

    /** A text that calls the user's script wherever the given one calls the repository's. */
    public static String withUsersScript(String text) {
        return text.replace(AgentSettings.SCRIPT_HERE, SCRIPT_AT_HOME);
    }

    /** The skill, below one of the agent's own folders. */
    public static SettingsEntry skill(Path folder) {
        SettingsEntry.OwnFile skill = AgentSettings.skill(folder.toString());
        return new SettingsEntry.OwnFile(skill.file(), skill.content() + ELSEWHERE);
    }
}
