package rekal.capture.redact;

import java.util.List;

/** Recognises some secrets in any text, without holding them. {@link ForgottenSecrets} stores them. */
final class Fingerprints {
    static final Fingerprints NONE = new Fingerprints(List.of());

    /** A polynomial hash of so many characters, which can roll over a text. */
    record Print(int length, long base, long hash) {
        boolean isOf(String secret) {
            return length == secret.length() && hash == Fingerprints.hash(secret, length, base);
        }
    }

    private final List<Print> prints;

    Fingerprints(List<Print> prints) {
        this.prints = prints;
    }

    static long hash(String text, int length, long base) {
        long hash = 0;
        for (int at = 0; at < length; at++) {
            hash = hash * base + text.charAt(at);
        }
        return hash;
    }

    void find(String text, List<Span> spans) {
        for (Print print : prints) {
            if (text.length() >= print.length()) {
                find(text, print, spans);
            }
        }
    }

    private static void find(String text, Print print, List<Span> spans) {
        long leaving = 1;
        for (int at = 0; at < print.length(); at++) {
            leaving *= print.base();
        }
        long hash = hash(text, print.length(), print.base());
        for (int end = print.length(); ; end++) {
            if (hash == print.hash()) {
                spans.add(new Span(end - print.length(), end, Redactor.MARK));
            }
            if (end == text.length()) {
                return;
            }
            hash = hash * print.base() + text.charAt(end) - leaving * text.charAt(end - print.length());
        }
    }
}
