package rekal.agents.codex;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import rekal.capture.json.Json;
import rekal.capture.reader.Fields;
import rekal.capture.session.Hashes;

/**
 * Makes record keys for a rollout, whose messages have no ids and whose forks replay them with fresh times.
 *
 * <p>A key is made of a scope, the content, and how often that content has come in the scope. The scope is the turn's
 * id. Where there is none, it is a chain of the prompts so far, starting at the thread that was forked from.
 */
final class RolloutKeys {
    private String scope;
    private String turnId;
    private boolean prompted;
    private final Map<String, Long> occurrences = new LinkedHashMap<>();

    RolloutKeys(Json state) {
        scope = state.text("scope");
        turnId = state.text("turn");
        prompted = state.get("prompted").isTrue();
        state.get("occurrences").fields().forEach((content, count) -> occurrences.put(content, count.number()));
    }

    Object state() {
        return Json.object("scope", scope, "turn", turnId, "prompted", prompted, "occurrences", occurrences);
    }

    String turnId() {
        return turnId;
    }

    /** Names the thread whose records follow. The last one named before the first prompt is the original. */
    void thread(String id) {
        if (!prompted && turnId.isEmpty()) {
            enter(id);
        }
    }

    void turn(String id) {
        if (Fields.isUnique(id) && !id.equals(turnId)) {
            turnId = id;
            enter(id);
        }
    }

    void prompt(String text) {
        prompted = true;
        if (turnId.isEmpty()) {
            enter(Hashes.key(scope, text).toString());
        }
    }

    private void enter(String newScope) {
        scope = newScope;
        occurrences.clear();
    }

    UUID counted(String kind, String content) {
        long occurrence = occurrences.merge(Long.toHexString(Hashes.text(kind + content)), 1L, Long::sum);
        return Hashes.key(Codex.SOURCE, scope, kind, content, Long.toString(occurrence));
    }

    /** The key of a record whose id is unique at least within its scope. */
    UUID identified(String kind, String id) {
        if (id.isEmpty()) {
            return counted(kind, "");
        }
        return Hashes.key(Codex.SOURCE, Fields.isUnique(id) ? "" : scope, kind, id);
    }

    /** Pairs a call with its results. Short ids come again in later turns. */
    long call(String id) {
        return Hashes.text(Fields.isUnique(id) ? id : scope + id);
    }
}
