package rekal.capture.session;

import java.util.List;
import java.util.Map;

/** Makes a title of any text. */
public final class Titles {
    private static final int MAX_LENGTH = 100;

    private Titles() {}

    /** One line, cut at a word. */
    public static String shorten(String text) {
        String line = cut(text.strip(), MAX_LENGTH * 4).replaceAll("\\s+", " ");
        int space = line.lastIndexOf(' ', MAX_LENGTH);
        int end = space > MAX_LENGTH / 2 ? space : MAX_LENGTH;
        return line.length() <= MAX_LENGTH ? line : cut(line, end) + "…";
    }

    /** With each run of white space as one space, as in a title. */
    public static String oneLine(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    /** Whether a title quotes one of some texts, which are each {@link #oneLine}. */
    public static boolean quotes(String title, List<String> texts) {
        String words = title.replaceFirst("…$", "");
        return texts.stream().anyMatch(text -> text.contains(words));
    }

    /** A title after some texts have changed, each into its value. One that quoted what went is made anew. */
    public static String following(String title, Map<String, String> changed) {
        return changed.entrySet().stream()
                .filter(text -> quotes(title, List.of(oneLine(text.getKey())))
                        && !quotes(title, List.of(oneLine(text.getValue()))))
                .findFirst()
                .map(text -> shorten(text.getValue()))
                .orElse(title);
    }

    /** At most so long, and not ending in half a surrogate pair. */
    public static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }
}
