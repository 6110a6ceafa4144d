package rekal.agents.codex;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.reader.Fields;

/** What Codex passes on from one thread or agent to another. */
final class RelayedMessages {
    private static final String DELEGATION = "codex_delegation";
    private static final Pattern ENVELOPE =
            Pattern.compile("Message Type: ([A-Z_]+)\\nTask name: .*\\nSender: .*\\nPayload:");

    private RelayedMessages() {}

    static boolean isOne(String block) {
        return isElement(block, DELEGATION) || ENVELOPE.matcher(block).lookingAt();
    }

    static boolean isElement(String block, String tag) {
        return block.startsWith("<" + tag + ">") && block.endsWith("</" + tag + ">");
    }

    /** The words of those of some blocks that are relayed; empty if there are none. */
    static String among(List<String> blocks) {
        return blocks.stream()
                .map(String::strip)
                .filter(RelayedMessages::isOne)
                .map(RelayedMessages::words)
                .filter(words -> !words.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    /** A message without its frame. A subagent's final answer is left to its own session. */
    static String words(String message) {
        Matcher envelope = ENVELOPE.matcher(message);
        if (envelope.lookingAt()) {
            return envelope.group(1).equals("FINAL_ANSWER")
                    ? ""
                    : message.substring(envelope.end()).strip();
        }
        return isElement(message, DELEGATION) ? input(message) : message;
    }

    static String input(String element) {
        return Fields.between(element, "input")
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&");
    }
}
