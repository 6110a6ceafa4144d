package rekal.agents.events;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.session.Hashes;

/**
 * Finds the rewinds in a log whose records name their parents. Such logs also branch for parallel tools and for notices,
 * so the conversation goes elsewhere only when a person's message follows a record of another exchange.
 */
public final class PromptTree {
    /** So many of the last records are saved. A message that follows an older one has the log read again. */
    private static final int SAVED_RECORDS = 8;

    private static final long BEFORE_FIRST_PROMPT = 0;

    /** Where the path stood after a record, and the prompt of its exchange. */
    private record Place(int step, long exchange) {}

    private final PathTracker path;
    private final SequencedMap<Long, Place> places = new LinkedHashMap<>();
    private final boolean resumed;
    private long exchange;

    public PromptTree(PathTracker path, Json state) {
        this.path = path;
        resumed = state.isPresent();
        exchange = state.number("exchange");
        state.get("records").items().forEach(record -> places.put(record.number(), here()));
    }

    public Object state() {
        List<Long> latest = places.reversed().entrySet().stream()
                .filter(record -> record.getValue().exchange == exchange)
                .limit(SAVED_RECORDS)
                .map(Map.Entry::getKey)
                .toList();
        return Json.object("exchange", exchange, "records", latest.reversed());
    }

    /**
     * Call it before the turn of a person's message is told.
     *
     * @param parent empty if the message starts the conversation anew; null if it just goes on
     * @param prompt whether it has words, and so opens an exchange
     */
    public void beforeMessage(String id, @Nullable String parent, boolean prompt) {
        if (places.containsKey(Hashes.text(id))) {
            // Old records may be written again.
            return;
        }
        if (parent != null) {
            backTo(parent);
        }
        exchange = prompt ? Hashes.text(id) : exchange;
        places.put(Hashes.text(id), here());
    }

    /** The conversation goes on from a record, or with an empty id from its start. */
    public void backTo(String id) {
        Place place = id.isEmpty() ? new Place(PathTracker.START, BEFORE_FIRST_PROMPT) : places.get(Hashes.text(id));
        if (place == null) {
            path.needWholeLog();
        } else if (place.exchange != exchange) {
            path.moveTo(place.step);
            exchange = place.exchange;
        } else {
            // What was told since that record belongs to its exchange.
            places.replace(Hashes.text(id), here());
        }
    }

    /** Call it after the turns of any record have been told. */
    public void afterRecord(String id, String parent) {
        long record = Hashes.text(id);
        Place own = places.get(record);
        Place above = places.get(Hashes.text(parent));
        if (own != null) {
            places.put(record, own.exchange == exchange ? here() : own);
        } else if (above != null) {
            places.put(record, above.exchange == exchange ? here() : above);
        } else if (parent.isEmpty() || !resumed) {
            places.put(record, here());
        }
    }

    private Place here() {
        return new Place(path.here(), exchange);
    }
}
