package rekal.capture.redact;

import java.util.List;

/** Finds armoured private keys, whole or cut short. A mention of the armour with no key after it stays. */
final class PrivateKeys {
    private static final String BEGIN = "-----BEGIN";
    private static final String END = "-----END";
    private static final String DASHES = "-----";
    private static final int MAX_LABEL = 48;
    /** Room for headers such as {@code DEK-Info} before the key, and for quoting between its lines. */
    private static final int MAX_GAP = 160;

    private static final int KEY_LINE = 20;

    private PrivateKeys() {}

    static void find(String text, List<Span> found) {
        for (int begin = text.indexOf(BEGIN); begin >= 0; ) {
            int body = afterArmour(text, begin + BEGIN.length());
            int end = body < 0 ? -1 : endOfKey(text, body);
            if (end > 0) {
                found.add(new Span(begin, end, Redactor.MARK));
            }
            begin = text.indexOf(BEGIN, Math.max(end, begin + 1));
        }
    }

    private static int afterArmour(String text, int label) {
        int dashes = text.indexOf(DASHES, label, Math.min(text.length(), label + MAX_LABEL));
        return dashes > 0 && text.substring(label, dashes).contains("PRIVATE KEY") ? dashes + DASHES.length() : -1;
    }

    private static int endOfKey(String text, int body) {
        int lastLine = -1;
        int run = 0;
        boolean prose = false;
        for (int at = body; at < text.length() && at - Math.max(body, lastLine) <= MAX_GAP; at++) {
            if (text.startsWith(END, at)) {
                int end = afterArmour(text, at + END.length());
                if (end > 0) {
                    return lastLine > 0 || (!prose && at - body > 8) ? end : -1;
                }
            }
            char c = text.charAt(at);
            prose |= c == ' ' && run > 0;
            run = c < 128 && (Character.isLetterOrDigit(c) || c == '+' || c == '/' || c == '=') ? run + 1 : 0;
            if (run >= KEY_LINE) {
                lastLine = at + 1;
            }
        }
        return lastLine;
    }
}
