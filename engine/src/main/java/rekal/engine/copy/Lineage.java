package rekal.engine.copy;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;

/**
 * Which repository a clone is of.
 *
 * @param origins the fingerprint of the address of the remote "origin"; without that remote, of all the {@code remotes}
 * @param remotes the fingerprint of each remote's address, except those that name what it was forked from
 * @param roots the first commits of all that it has had checked out; in a shallow clone, the oldest that it has
 */
record Lineage(Set<String> origins, Set<String> remotes, Set<String> roots) {
    static final Lineage UNKNOWN = new Lineage(Set.of(), Set.of(), Set.of());

    private static final Set<String> FORKED_FROM = Set.of("upstream", "template");

    static Lineage of(Repository repository, Set<String> roots) {
        Map<String, String> byName = new HashMap<>(repository.settings().remotes());
        if (!FORKED_FROM.containsAll(byName.keySet())) {
            byName.keySet().removeAll(FORKED_FROM);
        }
        Path base = RemoteAddress.baseOf(repository);
        byName.replaceAll((_, address) -> RemoteAddress.fingerprint(address, base));
        Set<String> remotes = new TreeSet<>(byName.values());
        String origin = byName.get("origin");
        return new Lineage(origin == null ? remotes : Set.of(origin), remotes, roots);
    }

    static Lineage read(Json json) {
        return new Lineage(
                Set.copyOf(json.get("origins").texts()),
                Set.copyOf(json.get("remotes").texts()),
                Set.copyOf(json.get("roots").texts()));
    }

    /** The first commits of {@code head}, but for those of {@code known}. Only the commits between the two are walked. */
    static List<String> newRoots(Repository repository, String head, String known) {
        return repository
                .git()
                .feed(
                        head + "\n" + (known.isEmpty() ? "" : "^" + known + "\n"),
                        "rev-list",
                        "--max-parents=0",
                        "--ignore-missing",
                        "--stdin")
                .lines();
    }

    /** A further remote of both does not count: two projects may each keep that of their template. */
    boolean sharesAddressWith(Lineage other) {
        return !Collections.disjoint(origins, other.remotes) || !Collections.disjoint(remotes, other.origins);
    }

    /** Whether nobody would look for this one's conversations in any repository but the other. */
    boolean isSucceededBy(Lineage other) {
        return origins.isEmpty() || !Collections.disjoint(origins, other.origins);
    }
}
