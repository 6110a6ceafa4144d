package rekal.capture.redact;

/** A range of characters to replace, the end excluded. */
record Span(int start, int end, String replacement) {}
