package rekal.cli.output;

import java.util.HexFormat;
import java.util.List;
import rekal.capture.text.Terminal;

/** Makes stored text fit for a terminal. */
public final class Text {

    private Text() {}

    /** Without control characters, which could move the cursor, retitle the window or reorder what is read. */
    public static String safe(String text) {
        return Terminal.safe(text);
    }

    /** Escapes in a line of JSON also those control characters that JSON itself would allow. */
    public static String escaped(String json) {
        StringBuilder line = new StringBuilder(json.length());
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            if (Terminal.isControl(c) || c == 0x2028 || c == 0x2029) {
                line.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                line.append(c);
            }
        }
        return line.toString();
    }

    public static String oneLine(String text) {
        return safe(text).replace('\n', ' ').replace('\t', ' ');
    }

    public static String cut(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(length - 1)) ? length - 2 : length - 1) + "…";
    }

    public static String count(long number, String noun) {
        return grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** The first few items, and how many more there are. */
    public static String listed(List<String> items, int most) {
        int shown = Math.min(items.size(), most);
        return String.join(", ", items.subList(0, shown))
                + (shown < items.size() ? " and " + (items.size() - shown) + " more" : "");
    }

    public static String grouped(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    public static String shortHash(String sha) {
        return sha.substring(0, Math.min(sha.length(), 7));
    }
}
