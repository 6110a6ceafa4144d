package rekal.agents.events;

import java.util.LinkedHashMap;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.session.Hashes;

/** How often a session has said each thing, by hash. It names records that have no ids, and knows a text that comes again under a new id. */
public final class TextCounts {
    private final Map<String, Integer> counts = new LinkedHashMap<>();

    public TextCounts(Json state) {
        state.fields().forEach((hash, count) -> counts.put(hash, (int) count.number()));
    }

    public Object state() {
        return counts;
    }

    /** Counts one more, and returns an id for it. */
    public String add(String... parts) {
        String hash = hash(parts);
        return hash + "/" + counts.merge(hash, 1, Integer::sum);
    }

    /** The id that {@link #add} returns when it counts this for the given time. */
    public static String id(long occurrence, String... parts) {
        return hash(parts) + "/" + occurrence;
    }

    public int count(String... parts) {
        return counts.getOrDefault(hash(parts), 0);
    }

    /** For a list that retells the session from its start: counts one more there, and tells whether that is news here. */
    public boolean isNews(TextCounts retelling, String... parts) {
        retelling.add(parts);
        return retelling.count(parts) > count(parts);
    }

    private static String hash(String... parts) {
        return Long.toString(Hashes.text(String.join("\0", parts)) >>> 1, Character.MAX_RADIX);
    }
}
