package rekal.capture.reader;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells what a person typed from what one agent puts around it.
 *
 * <p>People use tags too, so only the agent's own are dropped, and only where agents put them: at the start or the end
 * of a prompt. All else stays.
 *
 * @param injected the names of the elements that hold the agent's text
 * @param wrappers the names of those that hold the person's
 */
public record TypedWords(Set<String> injected, Set<String> wrappers) {
    private static final Pattern OPENING = Pattern.compile("<([\\w-]{1,80})(?:\\s[^<>]{0,1000})?>");
    private static final int MAX_ELEMENTS = 50;

    /** For an agent that injects these elements, and wraps the person's words in none. */
    public static TypedWords without(String... injected) {
        return new TypedWords(Set.of(injected), Set.of());
    }

    public TypedWords within(String... names) {
        return new TypedWords(injected, Set.of(names));
    }

    /** Empty if the person typed none of it. */
    public String of(String prompt) {
        String text = prompt.strip();
        for (int round = 0; round < MAX_ELEMENTS; round++) {
            String shorter = withoutLast(withoutFirst(text));
            if (shorter.length() == text.length()) {
                break;
            }
            text = shorter;
        }
        return text;
    }

    private String withoutFirst(String text) {
        Matcher opening = OPENING.matcher(text);
        if (!opening.lookingAt()) {
            return text;
        }
        String name = opening.group(1);
        String closing = "</" + name + ">";
        int close = text.indexOf(closing, opening.end());
        if (close < 0) {
            return text;
        }
        String rest = text.substring(close + closing.length());
        if (wrappers.contains(name)) {
            return (text.substring(opening.end(), close) + rest).strip();
        }
        return injected.contains(name) ? rest.strip() : text;
    }

    private String withoutLast(String text) {
        int close = text.endsWith(">") ? text.lastIndexOf("</") : -1;
        String name = close < 0 ? "" : text.substring(close + 2, text.length() - 1);
        if (!injected.contains(name)) {
            return text;
        }
        int open = Math.max(text.lastIndexOf("<" + name + ">", close), text.lastIndexOf("<" + name + " ", close));
        return open < 0 ? text : text.substring(0, open).strip();
    }
}
