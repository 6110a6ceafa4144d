package rekal.capture.text;

import java.util.regex.Pattern;

/** Keeps text from steering a terminal. */
public final class Terminal {
    /** A control sequence such as a colour, a string such as a link or a title, or a change of the character set. */
    public static final Pattern ESCAPE_SEQUENCE = Pattern.compile(
            "(?:\\e\\[|\\x9B)[0-9;:?]{0,32}+[A-Za-z]|\\e][^\\e\\a\\n]{0,2000}+(?:\\a|\\e\\\\)|\\e[()][0-9A-Z]");

    private Terminal() {}

    /** Without control characters, which could move the cursor, retitle the window or reorder what is read. */
    public static String safe(String text) {
        String plain = text.indexOf('\u001B') < 0 && text.indexOf('\u009B') < 0
                ? text
                : ESCAPE_SEQUENCE.matcher(text).replaceAll("");
        StringBuilder safe = new StringBuilder(plain.length());
        for (int i = 0; i < plain.length(); i++) {
            char c = plain.charAt(i);
            if (!isControl(c) || c == '\n' || c == '\t') {
                safe.append(c);
            } else if (c != '\r') {
                safe.append('\uFFFD');
            }
        }
        return safe.toString();
    }

    public static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
