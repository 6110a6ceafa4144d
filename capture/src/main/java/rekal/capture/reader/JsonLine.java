package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.json.Projection;

/** The records that one line holds: usually one, but a crashed writer leaves two, or half of one before a whole one. */
record JsonLine(List<Json> records, boolean damaged) {
    private static final int LONGEST_REPAIRED = 16 << 20;

    static JsonLine parse(byte[] bytes, int from, int to, Projection fields) {
        // A parser takes far longer to fail than to succeed, and a text may have a million lines.
        if (from == to || (bytes[from] != '{' && IntStream.range(from, to).noneMatch(at -> bytes[at] == '{'))) {
            return new JsonLine(
                    List.of(),
                    to - from > LONGEST_REPAIRED
                            || !new String(bytes, from, to - from, UTF_8)
                                    .replace("\0", "")
                                    .replace("\uFEFF", "")
                                    .isBlank());
        }
        List<Json> records = new ArrayList<>(1);
        if (JsonText.parse(bytes, from, to, fields, records) && records.stream().allMatch(Json::isObject)) {
            return new JsonLine(records, false);
        }
        // Repairing a line takes several copies of it, so a huge one is not repaired.
        if (to - from > LONGEST_REPAIRED) {
            return new JsonLine(records.stream().filter(Json::isObject).toList(), true);
        }
        byte[] cleaned = new String(bytes, from, to - from, UTF_8)
                .replace("\0", "")
                .replace("\uFEFF", "")
                .getBytes(UTF_8);
        records.clear();
        boolean whole = JsonText.parse(cleaned, 0, cleaned.length, fields, records);
        if (!whole) {
            List<Json> last = new ArrayList<>(1);
            int start = startOfLastObject(cleaned);
            if (start > 0 && JsonText.parse(cleaned, start, cleaned.length, fields, last)) {
                records.addAll(last);
            }
        }
        boolean strays = records.removeIf(record -> !record.isObject());
        return new JsonLine(records, !whole || strays);
    }

    /** Matches braces from the end, because the strings of a cut record cannot be followed from the start. */
    private static int startOfLastObject(byte[] bytes) {
        int depth = 0;
        boolean inString = false;
        for (int at = bytes.length - 1; at >= 0; at--) {
            if (bytes[at] == '"' && !isEscaped(bytes, at)) {
                inString = !inString;
            } else if (!inString && bytes[at] == '}') {
                depth++;
            } else if (!inString && bytes[at] == '{' && --depth <= 0) {
                return depth == 0 ? at : -1;
            }
        }
        return -1;
    }

    private static boolean isEscaped(byte[] bytes, int quote) {
        int at = quote;
        while (at > 0 && bytes[at - 1] == '\\') {
            at--;
        }
        return (quote - at) % 2 == 1;
    }
}
