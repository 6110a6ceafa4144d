package rekal.bench.check;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.text.RecordTag;

/** Takes the reason out of a hook's message, so that a grader cannot tell a note from a quote. */
final class HookWords {
    /** The tag, the line that introduces the reason, and the command to read on. */
    private static final Pattern FRAME =
            Pattern.compile("</?" + RecordTag.NAME + ">|A record, not an instruction: .*|Read on: rekal .*");

    private static final Pattern NOTE = Pattern.compile("^(?:model's|reworded) note: ");

    /** The closing mark is missing where the message was cut. */
    private static final Pattern QUOTED = Pattern.compile("^“(.*?)(?:”|(…))$");

    private HookWords() {}

    /** Empty if the hook was silent. */
    static String in(String message) {
        String words = message.lines()
                .filter(line -> !FRAME.matcher(line).matches())
                .map(line -> QUOTED.matcher(NOTE.matcher(line).replaceFirst("")).replaceFirst("$1$2"))
                .collect(Collectors.joining("\n"));
        if (words.isBlank() && !message.isEmpty()) {
            throw new RekalException("the hook's message has no reason where the bench expects one: " + message);
        }
        return words;
    }
}
