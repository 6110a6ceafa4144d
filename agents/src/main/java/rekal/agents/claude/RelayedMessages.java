package rekal.agents.claude;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.json.JsonText;

/**
 * A message in the person's name that holds the words of a teammate, another session or a plugin.
 *
 * @param words what those said, without Claude Code's frame and its advice to the model
 * @param rest what is left for the person. Only a message that has no banner can have any
 */
record RelayedMessages(String words, String rest) {
    private static final Pattern BANNER = Pattern.compile(
            "(?:(?:Another Claude session|A peer session|The coordinator|The \\S{1,100} plugin) sent a message(?: while you were working)?"
                    + "|A message arrived from [^\\n]{1,200} while you were working):[ \\t]*(?:\\r?\\n\\s*|(?=<))");
    private static final Pattern OPENING =
            Pattern.compile("\\s*<((?:teammate|cross-session|agent)-message)(?:\\s(?:[^<>\"]|\"[^\"]*+\")*+)?>");
    private static final Pattern ADVICE = Pattern.compile(
            "\\n\\n(?:This (?:came|is) from another Claude session|IMPORTANT: This is NOT from your user"
                    + "|This is how Claude Code surfaces|Address th(?:is|e message above) (?:before|as you))");

    /** A subagent's report is the output of the call that started it, and its own session has the words. */
    private static final String REPORT = "[Subagent hand-back]";

    /** Empty if the text is no such message. */
    static Optional<RelayedMessages> in(String text) {
        Matcher banner = BANNER.matcher(text);
        boolean framed = banner.lookingAt();
        int at = framed ? banner.end() : 0;
        List<String> messages = new ArrayList<>();
        Matcher opening = OPENING.matcher(text);
        while (opening.region(at, text.length()).lookingAt()) {
            String closing = "</" + opening.group(1) + ">";
            int end = text.indexOf(closing, opening.end());
            if (end < 0 && !framed) {
                break;
            }
            messages.add(text.substring(opening.end(), end < 0 ? text.length() : end));
            at = end < 0 ? text.length() : end + closing.length();
        }
        if (messages.isEmpty() && framed) {
            messages.add(ADVICE.split(text.substring(at), 2)[0]);
        }
        if (messages.isEmpty()) {
            return Optional.empty();
        }
        String words = messages.stream()
                .map(String::strip)
                .filter(message -> !message.isEmpty() && !message.startsWith(REPORT) && !isSignal(message))
                .collect(Collectors.joining("\n\n"));
        String rest = text.substring(at);
        return Optional.of(
                new RelayedMessages(words, framed || ADVICE.matcher(rest).lookingAt() ? "" : rest.strip()));
    }

    /** Teammates tell in JSON that they are idle, shut down or have taken a task. */
    private static boolean isSignal(String message) {
        return message.startsWith("{") && JsonText.parse(message).isObject();
    }
}
