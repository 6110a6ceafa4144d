package rekal.agents.vscode;

import java.util.LinkedHashMap;
import java.util.Map;
import rekal.agents.events.TextCounts;
import rekal.capture.json.Json;

/**
 * Numbers what a saved chat says, across all readings of it.
 *
 * <p>A turn's id is its text and how often that has been said. The editor drops a request that is retried or edited, so a count of
 * what is left would give the new request the ids of the old one. Here the dropped requests still count. A reading with no state
 * counts only what is left, and so finds only ids that were given out before.
 */
final class RequestKeys {
    private final TextCounts everSaid;
    private final TextCounts inThisReading = new TextCounts(Json.ABSENT);

    /** By a text's place in its request, which occurrence in the chat it is. */
    private final Map<String, Long> occurrences = new LinkedHashMap<>();

    private String request = "";

    RequestKeys(Json state) {
        everSaid = new TextCounts(state.get("said"));
        state.get("occurrences").fields().forEach((place, number) -> occurrences.put(place, number.number()));
    }

    Object state() {
        return Json.object("said", everSaid.state(), "occurrences", occurrences);
    }

    void startRequest(String id) {
        request = id;
    }

    String idOf(String kind, String text) {
        long occurrence = occurrences.computeIfAbsent(inThisReading.add(request, kind, text), _ -> {
            everSaid.add(kind, text);
            return (long) everSaid.count(kind, text);
        });
        return TextCounts.id(occurrence, kind, text);
    }
}
