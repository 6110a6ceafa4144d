package rekal.engine.agents;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/**
 * What each agent's files need in order to know rekal.
 *
 * @param command the server's command line
 * @param shared whether the files are for committing
 */
record Recipes(List<String> command, boolean shared) {
    static final List<String> AGENTS =
            List.of("claude-code", "codex", "gemini-cli", "copilot-cli", "cursor", "opencode", "kiro");

    private static final String NAME = "rekal";
    private static final String SERVERS = "mcpServers";
    private static final String DESCRIPTION =
            "description: Recall why code is as it is, from the recorded agent conversations of this repository. Use it before changing unfamiliar code, and when asked what was decided or tried.\n";

    /** It never fails, since exit code 2 would block a compaction, and it does nothing in a clone without rekal. */
    private static final String CAPTURE =
            "sh \"$(git rev-parse --git-common-dir)/rekal/hook\" agent >/dev/null 2>&1 || true";

    private static final int HOOK_SECONDS = 60;

    List<Entry> of(String agent) {
        return switch (agent) {
            case "claude-code" ->
                List.of(server(".mcp.json"), skill(".claude"), hook("SessionEnd"), hook("PreCompact"));
            case "codex" ->
                List.of(
                        new Entry.Table(
                                ".codex/config.toml",
                                "mcp_servers." + NAME,
                                "command = " + JsonText.write(command.getFirst()) + "\nargs = "
                                        + JsonText.write(arguments()) + "\n"),
                        skill(".agents"));
            case "gemini-cli" -> List.of(server(".gemini/settings.json"), skill(".gemini"));
            case "copilot-cli" -> List.of(server(".mcp.json"), skill(".github"));
            case "cursor" ->
                List.of(
                        server(".cursor/mcp.json"),
                        rules(".cursor/rules/rekal.mdc", DESCRIPTION + "alwaysApply: false\n"));
            case "opencode" ->
                List.of(
                        new Entry.Server(
                                "opencode.json",
                                List.of("mcp"),
                                NAME,
                                Json.object("type", "local", "command", command)),
                        skill(".opencode"));
            case "kiro" ->
                List.of(server(".kiro/settings/mcp.json"), rules(".kiro/steering/rekal.md", "inclusion: always\n"));
            default -> List.of();
        };
    }

    /** Claude Code also takes a project's servers from the user's own file, which serves where {@code .mcp.json} is tracked. */
    Entry claudeLocalServer(Environment environment, Path workTree) {
        Path file =
                environment.path("CLAUDE_CONFIG_DIR").orElse(environment.home()).resolve(".claude.json");
        return new Entry.Server(file.toString(), List.of("projects", workTree.toString(), SERVERS), NAME, launch());
    }

    private Entry server(String file) {
        return new Entry.Server(file, List.of(SERVERS), NAME, launch());
    }

    private Map<String, @Nullable Object> launch() {
        return Json.object("command", command.getFirst(), "args", arguments());
    }

    private List<String> arguments() {
        return command.subList(1, command.size());
    }

    private Entry hook(String event) {
        return new Entry.Hook(
                shared ? ".claude/settings.json" : ".claude/settings.local.json", event, CAPTURE, HOOK_SECONDS);
    }

    private static Entry skill(String folder) {
        return rules(folder + "/skills/rekal/SKILL.md", "name: " + NAME + "\n" + DESCRIPTION);
    }

    private static Entry rules(String file, String frontMatter) {
        return new Entry.Whole(file, "---\n" + frontMatter + "---\n\n" + SafeFiles.resource(Recipes.class, "skill.md"));
    }
}
