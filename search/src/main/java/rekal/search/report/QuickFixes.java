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

/** Finds the quick fixes: for each fix, the commits of the day before that added a line which it removes. */
final class QuickFixes {
    private record Addition(int commit, int change) {}

    private static final long QUICK = Duration.ofDays(1).toSeconds();

    private final CommitTable table;
    private final int firstNew;
    private final IntFunction<CommitRecord> records;
    private final Map<Integer, Deque<Addition>> recent = new HashMap<>();
    private final Map<Integer, CommitRecord> loaded = new HashMap<>();

    QuickFixes(CommitTable table, int firstNew, IntFunction<CommitRecord> records) {
        this.table = table;
        this.firstNew = firstNew;
        this.records = records;
    }

    /** Looks at the pairs of commits of which at least one is new. */
    void note() {
        LongSummaryStatistics times = IntStream.range(firstNew, table.ids.size())
                .mapToLong(this::time)
                .summaryStatistics();
        if (times.getCount() > 0) {
            sweep(IntStream.range(0, table.ids.size())
                    .filter(commit -> time(commit) >= times.getMin() - QUICK && time(commit) <= times.getMax() + QUICK)
                    .boxed()
                    .sorted(Comparator.comparingLong(this::time))
                    .toList());
        }
    }

    private long time(int commit) {
        return table.authored.get(commit);
    }

    private void sweep(List<Integer> commits) {
        int entered = 0;
        int left = 0;
        for (int commit : commits) {
            for (; entered < commits.size() && time(commits.get(entered)) <= time(commit); entered++) {
                int next = commits.get(entered);
                table.changesOf(next).forEach(change -> recentIn(change).add(new Addition(next, change)));
            }
            for (; time(commits.get(left)) + QUICK < time(commit); left++) {
                table.changesOf(commits.get(left))
                        .forEach(change -> recentIn(change).remove());
                loaded.remove(commits.get(left));
            }
            table.changesOf(commit)
                    .filter(change -> table.fixed.get(change) > 0)
                    .forEach(change -> noteOrigins(commit, change));
        }
    }

    /** The changes within the last day of the file that this change is of. */
    private Deque<Addition> recentIn(int change) {
        return recent.computeIfAbsent(table.paths.get(change), _ -> new ArrayDeque<>(1));
    }

    private void noteOrigins(int fix, int change) {
        List<Addition> unchecked = recentIn(change).stream()
                .filter(other -> other.commit() != fix && Math.max(fix, other.commit()) >= firstNew)
                .toList();
        if (!unchecked.isEmpty()) {
            IntHashSet fixed = IntHashSet.from(recorded(fix, change).fixed());
            unchecked.stream()
                    .filter(other -> Arrays.stream(
                                    recorded(other.commit(), other.change()).lines())
                            .anyMatch(fixed::contains))
                    .forEach(other -> table.fixes.add(fix, change, other.commit()));
        }
    }

    private CommitRecord.Change recorded(int commit, int change) {
        return loaded.computeIfAbsent(commit, records::apply).files().get(change - table.firstChange(commit));
    }
}
