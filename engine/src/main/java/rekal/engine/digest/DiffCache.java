package rekal.engine.digest;

import com.carrotsearch.hppc.LongHashSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rekal.capture.CacheScope;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;
import rekal.index.link.LineWeights;

/** Keeps what the commits of recent digests changed, since reading their diffs is the slowest step. Safe for many threads. */
final class DiffCache implements CacheScope.Cache {
    private static final int MOST_HASHES = 500_000;
    private static final Pattern COMMIT = Pattern.compile("\\p{XDigit}{40,}+");

    /**
     * The hashes of the lines that are unlikely to be typed twice. A line that the commit only moved is in neither list.
     *
     * @param reverted the commits that it says it reverts
     */
    record Diff(long[] added, long[] removed, List<String> reverted) {
        static Diff of(Patch patch) {
            LongHashSet added = hashesOf(patch, Patch.FilePatch::added);
            LongHashSet removed = hashesOf(patch, Patch.FilePatch::removed);
            LongHashSet moved = added.clone();
            moved.retainAll(removed);
            added.removeAll(moved);
            removed.removeAll(moved);
            List<String> reverted = COMMIT.matcher(patch.saysItReverts() ? patch.body() : "")
                    .results()
                    .map(MatchResult::group)
                    .toList();
            return new Diff(added.toArray(), removed.toArray(), reverted);
        }

        private int size() {
            return 1 + added.length + removed.length;
        }
    }

    private final SequencedMap<String, Diff> known = new LinkedHashMap<>();
    private long size;

    /** By commit. It lacks those whose lines the clone does not have. */
    static Map<String, Diff> diffsOf(Repository repository, List<String> commits) {
        DiffCache cache = repository.caches().get(DiffCache.class, DiffCache::new);
        Map<String, Diff> diffs = cache.among(commits);
        List<String> missing =
                commits.stream().filter(commit -> !diffs.containsKey(commit)).toList();
        new History(repository).patches(missing, patch -> {
            if (!patch.partial()) {
                Diff diff = Diff.of(patch);
                diffs.put(patch.sha(), diff);
                cache.keep(patch.sha(), diff);
            }
        });
        return diffs;
    }

    private synchronized Map<String, Diff> among(List<String> commits) {
        Map<String, Diff> found = new HashMap<>();
        commits.forEach(commit -> found.compute(commit, (_, _) -> known.get(commit)));
        return found;
    }

    private synchronized void keep(String commit, Diff diff) {
        size += known.put(commit, diff) == null ? diff.size() : 0;
        while (size > MOST_HASHES) {
            size -= known.pollFirstEntry().getValue().size();
        }
    }

    private static LongHashSet hashesOf(Patch patch, Function<Patch.FilePatch, List<String>> side) {
        LongHashSet hashes = new LongHashSet();
        for (Patch.FilePatch file : patch.files()) {
            for (String line : side.apply(file)) {
                if (LineWeights.weight(line) == 1) {
                    hashes.add(Hashes.text(line));
                }
            }
        }
        return hashes;
    }
}
