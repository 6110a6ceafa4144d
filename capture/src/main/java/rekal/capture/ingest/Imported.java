package rekal.capture.ingest;

/**
 * What importing one file did.
 *
 * @param format an agent's name, {@code messages}, {@code text} or {@code rekal-cli}
 * @param sessions how many were new or grew
 * @param turns how many were new
 * @param damaged how many lines had to be skipped
 */
public record Imported(String format, int sessions, long turns, int damaged) {}
