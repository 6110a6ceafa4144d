package rekal.engine.share;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** The refs that this clone has read from one remote, and that the last sync did not find there. */
record GoneRefs(ShareState state) {
    /** A ref may have been deleted on purpose, so the user is not told for ever. */
    private static final Duration TOLD_FOR = Duration.ofDays(14);

    /** Takes note of the refs that the remote has. */
    void update(Set<String> refs, Instant now) {
        Map<String, Long> before = missedAt();
        Map<String, Long> after = new TreeMap<>();
        state.read.keySet().stream()
                .filter(clone -> !refs.contains(Remote.PACKS + clone))
                .forEach(clone -> after.put(clone, before.getOrDefault(clone, now.toEpochMilli())));
        if (!after.equals(before)) {
            SafeFiles.createFolder(state.folder);
            SafeFiles.replaceCache(file(), JsonText.write(after) + "\n");
        }
    }

    /** The ids of the clones whose refs went lately, and that this one has not adopted. */
    List<String> recent(Instant now) {
        Set<String> adopted = new AdoptedRefs(state.folder).all().keySet();
        return missedAt().entrySet().stream()
                .filter(ref -> ref.getValue() > now.minus(TOLD_FOR).toEpochMilli())
                .map(Map.Entry::getKey)
                .filter(clone -> !adopted.contains(clone))
                .toList();
    }

    /** By clone, when its ref was first missed. */
    private Map<String, Long> missedAt() {
        Map<String, Long> times = new TreeMap<>();
        JsonText.parse(SafeFiles.read(file())).fields().forEach((clone, time) -> times.put(clone, time.number()));
        return times;
    }

    private Path file() {
        return state.folder.resolve("gone");
    }
}
