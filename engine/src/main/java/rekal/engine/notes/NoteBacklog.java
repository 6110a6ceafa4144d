package rekal.engine.notes;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * What the worker found due when it last looked at each family. It spares the next look, and lets {@code status} tell without one.
 * Only the worker saves it.
 */
final class NoteBacklog {
    /**
     * A call that is still to be made.
     *
     * @param key its {@linkplain NotePlan.Call#key key}
     * @param notBefore in epoch milliseconds; {@link Long#MAX_VALUE} if it is given up
     */
    record Due(UUID key, long tokens, long notBefore) {}

    /**
     * One look at a family.
     *
     * @param state the {@link RecentFamily#state} that it had
     * @param withheld why it is not sent; empty if it may be
     * @param next when to look again although nothing has changed, in epoch milliseconds
     */
    record Look(long state, String source, List<Due> due, String withheld, long next) {}

    private final Path file;
    private final Map<String, Look> looks = new TreeMap<>();

    NoteBacklog(Store store) {
        file = store.noteBacklog();
        JsonText.parse(SafeFiles.read(file))
                .fields()
                .forEach((id, look) -> looks.put(
                        id,
                        new Look(
                                look.number("state"),
                                look.text("source"),
                                look.get("due").items().stream()
                                        .map(due -> new Due(
                                                UUID.fromString(due.text("key")),
                                                due.number("tokens"),
                                                due.number("not_before")))
                                        .toList(),
                                look.text("withheld"),
                                look.number("next"))));
    }

    /** By the id of each family's first session. */
    Map<String, Look> looks() {
        return looks;
    }

    boolean hasChanged(RecentFamily family) {
        Look look = looks.get(family.root().id());
        return look == null || look.state() != family.state();
    }

    boolean isOverdue(RecentFamily family) {
        Look look = looks.get(family.root().id());
        return look != null && look.next() <= System.currentTimeMillis();
    }

    Optional<Duration> untilNextLook() {
        return looks.values().stream()
                .map(Look::next)
                .filter(next -> next < Long.MAX_VALUE)
                .min(Long::compare)
                .map(next -> Duration.ofMillis(Math.max(0, next - System.currentTimeMillis())));
    }

    /** Drops all other families. */
    void retain(Set<String> ids) {
        if (looks.keySet().retainAll(ids)) {
            save();
        }
    }

    void save() {
        SafeFiles.replaceCache(file, JsonText.write(looks));
    }
}
