package rekal.capture.policy;

import java.util.stream.Collectors;

/** Shows a policy's text on one line, with every character visible, so that it cannot pass for rekal's own words. */
public final class Quoted {
    private Quoted() {}

    public static String of(String text) {
        return "'" + plain(text) + "'";
    }

    /** Without quotes. What cannot be seen is written as RE2 would take it. */
    public static String plain(String text) {
        return text.codePoints()
                .mapToObj(point -> isVisible(point) ? Character.toString(point) : "\\x{%X}".formatted(point))
                .collect(Collectors.joining());
    }

    static boolean isVisible(int point) {
        return point == ' '
                || !(Character.isISOControl(point)
                        || Character.isSpaceChar(point)
                        || Character.getType(point) == Character.FORMAT);
    }
}
