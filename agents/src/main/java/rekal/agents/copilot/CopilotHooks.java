package rekal.agents.copilot;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Copilot CLI's hooks. An event does not name itself, so its fields tell. None runs before a tool, where a failure would deny it. */
final class CopilotHooks implements HookDialect {
    private static final int SECONDS = 10;
    private static final Pattern FAILED = Pattern.compile("exit code (?!0\\b)\\d");

    static SettingsEntry entry() {
        Map<String, Object> hooks = new LinkedHashMap<>();
        Stream.of("sessionStart", "postToolUse", "agentStop", "sessionEnd", "preCompact")
                .forEach(event -> hooks.put(
                        event,
                        List.of(Json.object(
                                "type",
                                "command",
                                "bash",
                                AgentSettings.hookCommand(Copilot.SOURCE),
                                "timeoutSec",
                                SECONDS))));

        return new SettingsEntry.OwnHooks(
                ".github/hooks/rekal.json", JsonText.write(Json.object("version", 1, "hooks", hooks)) + "\n");
    }

    @Override
    public HookEvent read(Json event, String folder) {
        return new HookEvent(event.text("sessionId"), occasionOf(event, folder));
    }

    private static HookEvent.Occasion occasionOf(Json event, String folder) {
        if (event.get("toolName").isText()) {
            Json result = event.get("toolResult");
            return HookEvent.ofTool(
                    event.text("toolName"),
                    event.get("toolArgs"),
                    requireNonNullElse(event.textOrNull("cwd"), folder),
                    Optional.of(result.text("textResultForLlm"))
                            .filter(output -> result.text("resultType").equals("failure")
                                    || FAILED.matcher(output).find()));
        }
        return switch (event.text("source")) {
            case "" -> new HookEvent.Paused();
            case "resume" -> new HookEvent.Other();
            default -> new HookEvent.Started();
        };
    }

    @Override
    public String answer(Json event, String text) {
        return JsonText.write(Map.of("additionalContext", text));
    }
}
