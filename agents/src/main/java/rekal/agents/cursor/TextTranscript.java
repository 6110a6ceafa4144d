package rekal.agents.cursor;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.json.Json;

/**
 * Turns the text of an older transcript into the records of a newer one, with one part in each. Where a mark is not known, it adds a
 * record with no role or a part with no type, which count as drift.
 */
final class TextTranscript {
    static final Pattern SPEAKER = Pattern.compile("(?m)^(?=(?:user|assistant):[ \\t]*$)");

    private static final String CALL = "[Tool call]";
    private static final Pattern ASIDE = Pattern.compile("(?m)^(?=\\[(?:Tool call|Tool result|Thinking)])");
    private static final Pattern ARGUMENT = Pattern.compile("(?s) {2}([\\w-]+):(?: (.*))?");

    private static final Pattern QUERY = Pattern.compile("(?m)^<user_query>$");

    /** Only more of Cursor's tags may follow a prompt. */
    private static final Pattern AFTER_QUERY = Pattern.compile("</user_query>\\s*+(?![<\\[]|\\z)");

    private static final Pattern OTHER_CALL = Pattern.compile("(?m)^\\[[\\w ]{1,30}] \\w+\\n {2}[\\w-]+: ");

    private static final Set<String> OF_REPLACEMENT = Set.of("path", "old_string", "new_string", "replace_all");

    /** A value's further lines are not indented, and a file's may look like arguments. So each of these ends only at one that may follow it. */
    private static final Map<String, Set<String>> FOLLOWERS =
            Map.of("contents", Set.of("path"), "old_string", OF_REPLACEMENT, "new_string", OF_REPLACEMENT);

    private final List<Json> records = new ArrayList<>();

    private TextTranscript() {}

    static List<Json> records(String text) {
        TextTranscript transcript = new TextTranscript();
        SPEAKER.splitAsStream(text.replace("\r\n", "\n")).forEach(transcript::message);
        return transcript.records;
    }

    private void message(String message) {
        if (message.startsWith("user:")) {
            say("user", message.substring("user:".length()));
            int end = message.lastIndexOf("</user_query>");
            if (end >= 0 && AFTER_QUERY.matcher(message.substring(end)).lookingAt()) {
                unknownSpeaker(message.substring(end));
            }
        } else if (message.startsWith("assistant:")) {
            ASIDE.splitAsStream(message.substring("assistant:".length())).forEach(this::part);
        } else if (!message.isBlank()) {
            unknownSpeaker(message);
        }
    }

    /** A result or a thought is a line with indented lines below it. What follows those is the answer again. */
    private void part(String part) {
        List<String> lines = part.lines().toList();
        if (part.startsWith(CALL)) {
            String tool = lines.getFirst().substring(CALL.length()).strip();
            add("assistant", Json.object("type", "tool_use", "name", tool, "input", arguments(part)));
            return;
        }
        List<String> answer = ASIDE.matcher(part).lookingAt()
                ? lines.stream().skip(1).dropWhile(line -> line.startsWith(" ")).toList()
                : lines;
        String text = String.join("\n", answer);
        say("assistant", text);
        // An answer may quote a transcript.
        String unquoted = text.replaceAll("(?ms)^```.*?^```", "");
        if (QUERY.matcher(unquoted).find()) {
            unknownSpeaker(text);
        }
        if (OTHER_CALL.matcher(unquoted).find()) {
            add("assistant", Json.object("lines", text));
        }
    }

    private static Map<String, String> arguments(String call) {
        Map<String, StringBuilder> values = new LinkedHashMap<>();
        String name = "";
        StringBuilder value = new StringBuilder();
        for (String line : call.replaceFirst("\\n{1,2}\\z", "").split("\n", -1)) {
            Matcher next = ARGUMENT.matcher(line);
            Set<String> followers = FOLLOWERS.get(name);
            if (next.matches()
                    && !values.containsKey(next.group(1))
                    && (followers == null || followers.contains(next.group(1)))) {
                name = next.group(1);
                value = new StringBuilder(next.group(2) == null ? "" : next.group(2));
                values.put(name, value);
            } else {
                value.append('\n').append(line);
            }
        }
        Map<String, String> arguments = new LinkedHashMap<>();
        values.forEach((key, text) -> arguments.put(
                key, FOLLOWERS.containsKey(key) ? text.toString() : text.toString().strip()));
        arguments.computeIfPresent("path", (_, path) -> path.split("\n", 2)[0]);
        return arguments;
    }

    private void say(String role, String text) {
        add(role, Json.object("type", "text", "text", text));
    }

    private void add(String role, Object part) {
        records.add(new Json(Json.object("role", role, "message", Json.object("content", List.of(part)))));
    }

    private void unknownSpeaker(String text) {
        records.add(new Json(Json.object("text", text)));
    }
}
