package rekal.agents.hooks;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import rekal.agents.settings.HookEntry;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.ToolUse;

/**
 * The hooks that name their event in {@code hook_event_name}, and take {@code hookSpecificOutput} for an answer.
 *
 * @param edit the event at which an edit's reason is told
 * @param result the event that follows a failed command
 * @param failure finds the output in such an event, unless the command passed
 * @param pauses the events that ask for a capture
 */
public record CommonDialect(
        Tool edit, Tool result, Function<Json, Optional<String>> failure, List<String> pauses, Duration timeLimit)
        implements HookDialect {
    private static final String START = "SessionStart";
    private static final String BEFORE_TOOL = "PreToolUse";

    /** An event of the tools whose names a pattern matches. */
    public record Tool(String event, String matcher) {}

    @Override
    public HookEvent read(Json event, String folder) {
        String working = requireNonNullElse(event.textOrNull("cwd"), folder);
        return new HookEvent(event.text("session_id"), working, occasionOf(event, working));
    }

    private HookEvent.Occasion occasionOf(Json event, String folder) {
        String name = event.text("hook_event_name");
        if (name.equals(START)) {
            return switch (event.text("source")) {
                case "compact" -> new HookEvent.Compacted();
                case "resume" -> new HookEvent.Other();
                default -> new HookEvent.Started();
            };
        }
        if (name.equals(edit.event()) || name.equals(result.event())) {
            List<ToolUse> uses = HookEvent.usesOf(event.text("tool_name"), event.get("tool_input"), folder);
            if (!name.equals(edit.event())) {
                return failure.apply(event)
                        .map(output -> HookEvent.failed(uses, output))
                        .orElseGet(HookEvent.Other::new);
            }
            return name.equals(BEFORE_TOOL) ? HookEvent.before(uses) : HookEvent.after(uses, failure.apply(event));
        }
        return pauses.contains(name) ? new HookEvent.Paused() : new HookEvent.Other();
    }

    @Override
    public String answer(Json event, String text) {
        return JsonText.write(Map.of(
                "hookSpecificOutput",
                Json.object("hookEventName", event.text("hook_event_name"), "additionalContext", text)));
    }

    /** An entry for each event, in a file of settings. {@code unit} is that of the agent's time limits. */
    public List<SettingsEntry> entries(String file, String command, TimeUnit unit) {
        int timeout = Math.toIntExact(unit.convert(timeLimit));
        List<Tool> tools = edit.event().equals(result.event())
                ? List.of(new Tool(edit.event(), edit.matcher() + "|" + result.matcher()))
                : List.of(edit, result);
        return Stream.concat(
                        Stream.concat(Stream.of(START), pauses.stream()).map(event -> new Tool(event, "")),
                        tools.stream())
                .<SettingsEntry>map(tool -> HookEntry.grouped(file, tool.event(), tool.matcher(), command, timeout))
                .toList();
    }
}
