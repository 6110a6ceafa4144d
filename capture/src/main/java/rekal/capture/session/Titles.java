package rekal.capture.session;

/** Makes a title of any text. */
public final class Titles {
    private static final int MAX_LENGTH = 100;

    private Titles() {}

    /** One line, cut at a word. */
    public static String shorten(String text) {
        String line = cut(text.strip(), MAX_LENGTH * 4).replaceAll("\\s+", " ");
        int space = line.lastIndexOf(' ', MAX_LENGTH);
        return line.length() <= MAX_LENGTH ? line : cut(line, space > MAX_LENGTH / 2 ? space : MAX_LENGTH) + "…";
    }

    /** At most so long, and not ending in half a surrogate pair. */
    public static String cut(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }
}
