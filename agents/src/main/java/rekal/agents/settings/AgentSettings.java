package rekal.agents.settings;

import java.util.List;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;

/**
 * Makes the entries that most agents' settings have in common.
 *
 * @param command the MCP server's command line
 * @param shared whether the files are for committing
 */
public record AgentSettings(List<String> command, boolean shared) {
    /** For files that a team commits. Each teammate's PATH says where rekal is. */
    public static final AgentSettings SHARED = new AgentSettings(List.of("rekal", "mcp"), true);

    /** Those that tell where the model is. An agent may pass a server only the variables that its settings name. */
    private static final List<String> VARIABLES = List.of("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME");

    /** The name of the server, and of the skill. */
    public static final String NAME = "rekal";

    /** The line of a skill's front matter by which an agent decides to use it. */
    public static final String DESCRIPTION =
            "description: Recall why code is as it is, from the recorded agent conversations of this repository. Use it before changing unfamiliar code, and when asked what was decided or tried.\n";

    /** Every hook and private server of rekal's has this in its command, and no other does. */
    static final String HOOK_SCRIPT = "/rekal/hook";

    /** Every hook has this in its command, before the agent's name. */
    public static final String HOOK_ARGUMENTS = " hook --agent ";

    static final String SCRIPT_HERE = "\"$(git rev-parse --git-common-dir 2>/dev/null)" + HOOK_SCRIPT + "\"";

    /** Looks upward, since an agent may start in a nested repository. It uses no variable, because some agents replace those. */
    private static final String START_SERVER = "until [ -f " + SCRIPT_HERE + " ]; do [ ! . -ef .. ] && cd -P .. || "
            + "{ echo rekal is not set up here. Run: rekal init >&2; exit 2; }; done; exec sh " + SCRIPT_HERE + " mcp";

    /**
     * For one user's files. They name no path, so they are right in a copy of the repository too, and tell nothing if committed. The
     * script in the store knows where rekal is, so the agent need not have it on its PATH.
     */
    public static final AgentSettings PRIVATE = new AgentSettings(List.of("sh", "-c", START_SERVER), false);

    /** The shell command of an agent's hooks. It never fails, since that can block the agent, and it does nothing in a clone without rekal. */
    public static String hookCommand(String agent) {
        return "sh " + SCRIPT_HERE + HOOK_ARGUMENTS + agent + " 2>/dev/null || true";
    }

    /** For an agent that may start a server in any folder, but replaces {@code variable} in its arguments by the project's. */
    public AgentSettings startedIn(String variable) {
        return shared
                ? this
                : new AgentSettings(
                        List.of("sh", "-c", "cd \"$0\" 2>/dev/null; " + command.getLast(), variable), false);
    }

    private record Launch(String command, List<String> args) {}

    /** The server, in the {@code mcpServers} of a JSON file. {@code parents} are the objects that lie around that one. */
    public SettingsEntry server(String file, String... parents) {
        return server(file, parents, new Launch(command.getFirst(), arguments()));
    }

    /** As {@link #server}, for an agent that waits for a server's tools only if it is told to. */
    public SettingsEntry eagerServer(String file, String... parents) {
        return server(
                file, parents, Json.object("command", command.getFirst(), "args", arguments(), "alwaysLoad", true));
    }

    private static SettingsEntry server(String file, String[] parents, Object launch) {
        return new SettingsEntry.Server(
                file, Stream.concat(Stream.of(parents), Stream.of("mcpServers")).toList(), NAME, launch);
    }

    /** The server, below a table of a TOML file. */
    public SettingsEntry tomlServer(String file, String table) {
        return new SettingsEntry.TomlTable(
                file,
                table + "." + NAME,
                "command = " + JsonText.write(command.getFirst()) + "\nargs = " + JsonText.write(arguments())
                        + "\nenv_vars = " + JsonText.write(VARIABLES) + "\n");
    }

    private List<String> arguments() {
        return command.subList(1, command.size());
    }

    /** The skill, below an agent's folder in the work tree. */
    public static SettingsEntry.OwnFile skill(String folder) {
        return rules(folder + "/skills/rekal/SKILL.md", "name: " + NAME + "\n" + DESCRIPTION);
    }

    /** The skill's text, for an agent that has rules in place of skills. */
    public static SettingsEntry.OwnFile rules(String file, String frontMatter) {
        return new SettingsEntry.OwnFile(
                file, "---\n" + frontMatter + "---\n\n" + Resources.text(AgentSettings.class, "skill.md"));
    }
}
