package rekal.capture.text;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.regex.Pattern;
import org.apiguardian.api.API;

/** Keeps text from steering a terminal. */
@API(status = INTERNAL)
public final class Terminal {
    private static final Pattern ESCAPE_SEQUENCE = Pattern.compile("\u001B\\[[0-9;?]{0,32}[A-Za-z]");

    private Terminal() {}

    /** Without control characters, which could move the cursor, retitle the window or reorder what is read. */
    public static String safe(String text) {
        String plain = text.indexOf('\u001B') < 0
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
