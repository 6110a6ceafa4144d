package rekal.agents.copilot;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.hooks.HookDialect;
import rekal.agents.hooks.HookEvent;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.ToolUse;

/**
 * Copilot CLI's hooks. None of its own runs before a tool, where a failure would deny it.
 *
 * <p>An event for its own file does not name itself, so its fields tell. One for Claude Code's file has that agent's names.
 */
final class CopilotHooks implements HookDialect {
    private static final Pattern FAILED = Pattern.compile("exit code (?!0\\b)\\d");

    private static final Set<String> EARLIER_FILES =
            Set.of("902829139d2cbedf70e2dbf22485db13e0380a5b35c2553daf85ffc1d64ce801");

    static SettingsEntry entry() {
        Map<String, Object> hooks = new LinkedHashMap<>();
        Stream.of("sessionStart", "postToolUse", "postToolUseFailure", "agentStop", "sessionEnd", "preCompact")
                .forEach(event -> hooks.put(
                        event,
                        List.of(Json.object(
                                "type",
                                "command",
                                "bash",
                                AgentSettings.hookCommand(Copilot.SOURCE),
                                "timeoutSec",
                                USUAL_TIME_LIMIT.toSeconds()))));

        return new SettingsEntry.OwnHooks(
                ".github/hooks/rekal.json",
                JsonText.write(Json.object("version", 1, "hooks", hooks)) + "\n",
                EARLIER_FILES);
    }

    /** Claude Code gives no time, and always names its transcript. */
    @Override
    public boolean sentThrough(String owner, Json event) {
        String transcript = event.text("transcript_path");
        return owner.equals("claude-code")
                && event.get("timestamp").isPresent()
                && (transcript.isEmpty() || transcript.endsWith("/events.jsonl"));
    }

    @Override
    public HookEvent read(Json event, String folder) {
        String working = requireNonNullElse(event.textOrNull("cwd"), folder);
        return new HookEvent(text(event, "sessionId", "session_id"), working, occasionOf(event, working));
    }

    private static HookEvent.Occasion occasionOf(Json event, String folder) {
        return switch (nameOf(event)) {
            case "SessionStart" ->
                event.text("source").equals("resume") ? new HookEvent.Other() : new HookEvent.Started();
            case "PreToolUse" -> HookEvent.before(usesOf(event, folder));
            case "PostToolUse" -> HookEvent.after(usesOf(event, folder), failureIn(event));
            case "PostToolUseFailure" -> HookEvent.failed(usesOf(event, folder), event.text("error"));
            case "Stop", "SessionEnd", "PreCompact" -> new HookEvent.Paused();
            default -> new HookEvent.Other();
        };
    }

    private static String nameOf(Json event) {
        String name = text(event, "hook_event_name", "hookEventName");
        if (!name.isEmpty()) {
            return name;
        }
        if (event.get("toolName").isText()) {
            return event.get("error").isPresent() ? "PostToolUseFailure" : "PostToolUse";
        }
        return event.get("source").isText() ? "SessionStart" : "Stop";
    }

    private static List<ToolUse> usesOf(Json event, String folder) {
        return HookEvent.usesOf(text(event, "toolName", "tool_name"), either(event, "toolArgs", "tool_input"), folder);
    }

    /** A command that exits with an error still counts as a call that succeeded. */
    private static Optional<String> failureIn(Json event) {
        Json result = either(event, "toolResult", "tool_result");
        return Optional.of(text(result, "textResultForLlm", "text_result_for_llm"))
                .filter(output -> text(result, "resultType", "result_type").equals("failure")
                        || FAILED.matcher(output).find());
    }

    private static Json either(Json object, String name, String otherName) {
        return object.get(name).isPresent() ? object.get(name) : object.get(otherName);
    }

    private static String text(Json object, String name, String otherName) {
        return either(object, name, otherName).text();
    }

    /** From Claude Code's file it takes that agent's form before a tool, and its own at the other events. */
    @Override
    public String answer(Json event, String text) {
        String name = event.text("hook_event_name");
        Map<String, @Nullable Object> answer = Json.object("additionalContext", text);
        if (!name.isEmpty()) {
            answer.put("hookSpecificOutput", Json.object("hookEventName", name, "additionalContext", text));
        }
        return JsonText.write(answer);
    }
}
