package rekal.capture.reader;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/**
 * Tells what a person typed from what a client put around it.
 *
 * <p>Clients keep inventing tags, so this goes by their form. An element at the start or the end of a prompt is a client's if its
 * name is made of several words, as no name of HTML is, and either has a word that clients use or is in snake case and stands on
 * lines of its own. Markup that people paste, such as {@code <div>} or {@code <my-button>}, stays, and so does all in the middle of
 * a prompt or in a code block.
 */
@API(status = INTERNAL)
public final class TypedWords {
    private static final Pattern OPENING =
            Pattern.compile("<([a-z][a-z0-9]{0,30}(?:[_-][a-z0-9]{1,30}){1,8})(?:\\s[^<>]{0,1000})?>");
    private static final Pattern CLOSING = Pattern.compile("</([a-z][a-z0-9]{0,30}(?:[_-][a-z0-9]{1,30}){1,8})>");
    private static final Set<String> CLIENT_WORDS = Set.of(
            "context",
            "reminder",
            "notification",
            "instruction",
            "instructions",
            "hook",
            "system",
            "ide",
            "environment",
            "skill",
            "internal",
            "diagnostics");

    /** Around the person's own words. */
    private static final Pattern WRAPPER =
            Pattern.compile("user[_-](?:query|request|input|message|prompt|feedback|answer)");

    /** Names that people give the parts of a prompt, or that mark what they pasted, or that are components of a page. */
    private static final Pattern PERSONS = Pattern.compile(
            "(?:pasted|example|examples|my)[_-].*|.*[_-](?:description|example|examples|format|criteria|requirements|constraints|log|logs|trace|menu)");

    /** An editor lists its open files and its selection under a heading, and then names the request. */
    private static final Pattern REQUEST = Pattern.compile("(?m)^## My request(?: for [\\w ]{1,30})?:");

    private static final int MAX_ELEMENTS = 50;
    private static final int LONGEST_TAG = 300;

    private TypedWords() {}

    /** Empty if the person typed none of it. */
    public static String of(String prompt) {
        String text = prompt.strip();
        for (int round = 0; round < MAX_ELEMENTS; round++) {
            String shorter = withoutLast(withoutFirst(text));
            if (shorter.length() == text.length()) {
                break;
            }
            text = shorter;
        }
        Matcher request = REQUEST.matcher(text);
        return text.startsWith("#") && request.find()
                ? text.substring(request.end()).strip()
                : text;
    }

    private static String withoutFirst(String text) {
        Matcher opening = OPENING.matcher(text);
        if (!opening.lookingAt()) {
            return text;
        }
        String closing = "</" + opening.group(1) + ">";
        int close = text.indexOf(closing, opening.end());
        if (close < 0) {
            return text;
        }
        String rest = text.substring(close + closing.length());
        if (WRAPPER.matcher(opening.group(1)).matches()) {
            return (text.substring(opening.end(), close) + rest).strip();
        }
        return isClients(opening.group(1), !rest.startsWith(" ")) ? rest.strip() : text;
    }

    private static String withoutLast(String text) {
        int close = text.endsWith(">") ? text.lastIndexOf("</") : -1;
        Matcher closing = CLOSING.matcher(text.substring(Math.max(close, Math.max(0, text.length() - LONGEST_TAG))));
        if (close < 0 || !closing.matches()) {
            return text;
        }
        int open = text.lastIndexOf("\n<" + closing.group(1), close);
        // After a person's words, an element is more likely what they pasted, so its name must give it away.
        return open >= 0 && isClients(closing.group(1), false)
                ? text.substring(0, open).strip()
                : text;
    }

    private static boolean isClients(String name, boolean standsAlone) {
        return !PERSONS.matcher(name).matches()
                && ((standsAlone && name.contains("_"))
                        || Stream.of(name.split("[_-]")).anyMatch(CLIENT_WORDS::contains));
    }
}
