package rekal.search.report;

import com.carrotsearch.hppc.IntHashSet;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Notes, for each fix, the commits that had added a line that it removes in the day before. */
final class QuickFixes {
    private record Addition(int commit, int change) {}

    private static final long QUICK = Duration.ofDays(1).toSeconds();

    private final Tally tally;
    private final int firstNew;
    private final IntFunction<CommitRecord> records;
    private final Map<Integer, Deque<Addition>> recent = new HashMap<>();
    private final Map<Integer, CommitRecord> loaded = new HashMap<>();

    QuickFixes(Tally tally, int firstNew, IntFunction<CommitRecord> records) {
        this.tally = tally;
        this.firstNew = firstNew;
        this.records = records;
    }

    /** Looks at the pairs of commits of which at least one is new. */
    void note() {
        LongSummaryStatistics times = IntStream.range(firstNew, tally.ids.size())
                .mapToLong(this::time)
                .summaryStatistics();
        if (times.getCount() > 0) {
            sweep(IntStream.range(0, tally.ids.size())
                    .filter(commit -> time(commit) >= times.getMin() - QUICK && time(commit) <= times.getMax() + QUICK)
                    .boxed()
                    .sorted(Comparator.comparingLong(this::time))
                    .toList());
        }
    }

    private long time(int commit) {
        return tally.authored.get(commit);
    }

    private void sweep(List<Integer> commits) {
        int entered = 0;
        int left = 0;
        for (int commit : commits) {
            for (; entered < commits.size() && time(commits.get(entered)) <= time(commit); entered++) {
                int next = commits.get(entered);
                tally.changesOf(next).forEach(change -> recentIn(change).add(new Addition(next, change)));
            }
            for (; time(commits.get(left)) + QUICK < time(commit); left++) {
                tally.changesOf(commits.get(left))
                        .forEach(change -> recentIn(change).remove());
                loaded.remove(commits.get(left));
            }
            tally.changesOf(commit)
                    .filter(change -> tally.fixed.get(change) > 0)
                    .forEach(change -> noteMended(commit, change));
        }
    }

    /** The changes of the same file. */
    private Deque<Addition> recentIn(int change) {
        return recent.computeIfAbsent(tally.paths.get(change), _ -> new ArrayDeque<>(1));
    }

    private void noteMended(int fix, int change) {
        List<Addition> unchecked = recentIn(change).stream()
                .filter(other -> other.commit() != fix && Math.max(fix, other.commit()) >= firstNew)
                .toList();
        if (!unchecked.isEmpty()) {
            IntHashSet fixed = IntHashSet.from(recorded(fix, change).fixed());
            unchecked.stream()
                    .filter(other -> Arrays.stream(
                                    recorded(other.commit(), other.change()).lines())
                            .anyMatch(fixed::contains))
                    .forEach(other -> tally.fixes.add(fix, change, other.commit()));
        }
    }

    private CommitRecord.Change recorded(int commit, int change) {
        return loaded.computeIfAbsent(commit, records::apply).files().get(change - tally.firstChange(commit));
    }
}
