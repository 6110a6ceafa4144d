package rekal.agents.settings;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/**
 * One of rekal's hooks in a JSON file that may hold the user's own too.
 *
 * @param inGroup whether the agent's list has groups of commands, and not the commands themselves
 */
public record HookEntry(String file, String event, Map<String, @Nullable Object> value, boolean inGroup)
        implements SettingsEntry {
    /** The script itself, and not a path that only starts like it, such as {@code ~/src/rekal/hooks/format.sh}. */
    private static final Pattern CALL = Pattern.compile(AgentSettings.HOOK_SCRIPT + "(?![\\w./-])");

    public static HookEntry grouped(String file, String event, String matcher, String command, int timeout) {
        List<Object> hooks = List.of(Json.object("type", "command", "command", command, "timeout", timeout));
        return new HookEntry(
                file,
                event,
                matcher.isEmpty() ? Json.object("hooks", hooks) : Json.object("matcher", matcher, "hooks", hooks),
                true);
    }

    /** It takes the place of one that an earlier release wrote. */
    @Override
    public String addTo(String text) throws IOException {
        return JsonText.parse(text).get("hooks").get(event).items().stream()
                        .map(Json::toString)
                        .anyMatch(JsonText.write(value)::equals)
                ? text
                : JsonEdit.of(removeFrom(text))
                        .add(List.of("hooks", event), "", value)
                        .text();
    }

    @Override
    public String removeFrom(String text) throws IOException {
        BiPredicate<String, String> isRekals = (_, hook) -> CALL.matcher(hook).find();
        // A group that has only rekal's command goes whole, with its matcher.
        String rest = JsonEdit.without(
                text,
                List.of("hooks", event),
                (name, item) -> isRekals.test(name, item)
                        && JsonText.parse(item).get("hooks").items().size() <= 1);
        return inGroup && rest.equals(text)
                ? JsonEdit.without(text, List.of("hooks", event, "", "hooks"), isRekals)
                : rest;
    }
}
