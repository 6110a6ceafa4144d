package rekal.capture.reader;

import java.util.Arrays;
import java.util.List;
import rekal.capture.json.Json;

/** Counts a transcript's records by whether its parser knows them, so that a change of format does not pass in silence. */
public final class RecordCounts {
    /** What a parser makes of a record. */
    public enum Kind {
        CONVERSATION,
        BOOKKEEPING,
        UNKNOWN;

        public static Kind of(boolean conversation, boolean bookkeeping) {
            if (conversation) {
                return CONVERSATION;
            }
            return bookkeeping ? BOOKKEEPING : UNKNOWN;
        }
    }

    private final long[] counts = new long[Kind.values().length];

    RecordCounts(Json cursor) {
        List<Json> saved = cursor.get("tally").items();
        Arrays.setAll(counts, at -> at < saved.size() ? saved.get(at).number() : 0);
    }

    void add(Kind kind) {
        counts[kind.ordinal()]++;
    }

    Object state() {
        return Arrays.stream(counts).boxed().toList();
    }

    /** A session that has only just started has no conversation either, but its records are known. */
    boolean isUnknown() {
        return counts[Kind.CONVERSATION.ordinal()] == 0
                && counts[Kind.UNKNOWN.ordinal()] >= Math.max(1, counts[Kind.BOOKKEEPING.ordinal()]);
    }
}
