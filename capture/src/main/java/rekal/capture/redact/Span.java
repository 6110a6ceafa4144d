package rekal.capture.redact;

import java.util.Comparator;

/** A range of characters to replace, the end excluded. */
record Span(int start, int end, String replacement) {
    /** By start, and the longer one first. */
    static final Comparator<Span> IN_ORDER =
            Comparator.comparingInt(Span::start).thenComparingInt(span -> -span.end());
}
