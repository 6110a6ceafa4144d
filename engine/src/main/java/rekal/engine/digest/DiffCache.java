package rekal.engine.digest;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import rekal.capture.CacheScope;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;
import rekal.index.link.LineWeights;
import rekal.index.link.SuccessorFinder;

/** Keeps what the commits of recent digests changed, since reading their diffs is the slowest step. Safe for many threads. */
final class DiffCache implements CacheScope.Cache {
    private static final int MOST_HASHES = 500_000;
    private static final Pattern REVERTED = Pattern.compile("This reverts commit (\\p{XDigit}{40,}+)");

    /**
     * The hashes of the lines that are unlikely to be typed twice. A line that the commit only moved is in neither list.
     *
     * @param successors what each removed line turned into, or zero
     * @param reverted the commits that it says it reverts
     */
    record Diff(long[] added, long[] removed, long[] successors, List<String> reverted) {
        static Diff of(Patch patch) {
            LongHashSet added = hashesOf(patch, Patch.FilePatch::added);
            LongHashSet removed = hashesOf(patch, Patch.FilePatch::removed);
            LongHashSet moved = added.clone();
            moved.retainAll(removed);
            added.removeAll(moved);
            removed.removeAll(moved);
            List<String> reverted = REVERTED.matcher(patch.saysItReverts() ? patch.body() : "")
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            LongLongHashMap successors = successorsIn(patch, removed);
            long[] gone = removed.toArray();
            return new Diff(
                    added.toArray(),
                    gone,
                    Arrays.stream(gone).map(successors::get).toArray(),
                    reverted);
        }

        private static LongLongHashMap successorsIn(Patch patch, LongHashSet removed) {
            SuccessorFinder finder = new SuccessorFinder(patch);
            LongLongHashMap successors = new LongLongHashMap();
            // A bot's files are generated, and long.
            for (Patch.FilePatch file : patch.isByBot() ? List.<Patch.FilePatch>of() : patch.files()) {
                for (String line : file.removed()) {
                    long hash = Hashes.text(line);
                    if (removed.contains(hash)) {
                        finder.of(line, file).ifPresent(next -> successors.put(hash, Hashes.text(next.text())));
                    }
                }
            }
            return successors;
        }

        private int size() {
            return 1 + added.length + removed.length + successors.length;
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
