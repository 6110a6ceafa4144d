package rekal.search.report;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Settings;
import rekal.capture.ledger.Activity;
import rekal.search.query.PathPattern;

/** Adds up commits and sessions by period. */
public final class ReportBuilder {
    private static final int RANKED = 10;
    private static final long DAY = Duration.ofDays(1).toSeconds();

    private final SubjectHistory history;
    private final CommitTable table;
    private final Activity activity;
    private final Authorship authorship;
    private final Predicate<String> critical;
    private final BitSet includedPaths;

    public ReportBuilder(SubjectHistory history, Activity activity, Authorship authorship, Settings settings) {
        this.history = history;
        table = history.table;
        this.activity = activity;
        this.authorship = authorship;
        critical = anyOf(settings.reportCritical());
        includedPaths = history.paths(anyOf(settings.reportExcluded()).negate());
    }

    private static Predicate<String> anyOf(List<String> patterns) {
        return patterns.stream().<Predicate<String>>map(PathPattern::new).reduce(_ -> false, Predicate::or);
    }

    /** With {@code only}, the report has that one period. */
    public Report report(String subject, String head, Period period, @Nullable String only) {
        SortedMap<String, Sums> byLabel = sumsBy(period);
        Stream.concat(
                        activity.sessions().stream().map(Activity.Session::started),
                        activity.tokens().stream().map(Activity.Spent::day))
                .forEach(time -> byLabel.computeIfAbsent(period.label(time), _ -> new Sums()));
        byLabel.keySet().removeIf(label -> only != null && !label.equals(only));
        return new Report(
                subject,
                head,
                period,
                figures(
                        "total",
                        byLabel.values(),
                        time -> only == null || period.label(time).equals(only)),
                byLabel.entrySet().stream()
                        .map(own -> figures(
                                own.getKey(),
                                List.of(own.getValue()),
                                time -> period.label(time).equals(own.getKey())))
                        .toList(),
                (int) Arrays.stream(history.commits).filter(table::isPartial).count());
    }

    private SortedMap<String, Sums> sumsBy(Period period) {
        SortedMap<String, Sums> byLabel = new TreeMap<>();
        LongObjectHashMap<Sums> byDay = new LongObjectHashMap<>();
        for (int commit : history.commits) {
            long day = Math.floorDiv(table.authored.get(commit), DAY);
            Sums sums = byDay.get(day);
            if (sums == null) {
                sums = byLabel.computeIfAbsent(period.label(Instant.ofEpochSecond(day * DAY)), _ -> new Sums());
                byDay.put(day, sums);
            }
            sums.add(commit);
        }
        return byLabel;
    }

    /** What some commits add up to. */
    private final class Sums {
        final Map<String, Report.Critical> files = new HashMap<>();
        int count;
        long codeLines;
        long alive;
        long reverts;
        int fixes;

        void add(int commit) {
            boolean fix = false;
            for (int change = table.firstChange(commit); change < table.firstChange(commit + 1); change++) {
                if (includedPaths.get(table.paths.get(change))) {
                    boolean quick = history.isQuickFix(change);
                    Report.Critical file = new Report.Critical(
                            table.pathNames.get(history.nameOf(change)),
                            1,
                            table.added.get(change),
                            table.removed.get(change),
                            authorship.written(change),
                            quick ? 1 : 0);
                    files.merge(file.path(), file, Report.Critical::plus);
                    codeLines += table.lines.get(change);
                    alive += authorship.alive(change);
                    fix |= quick;
                }
            }
            count++;
            reverts += table.isRevert(commit) ? 1 : 0;
            fixes += fix ? 1 : 0;
        }
    }

    private Report.Figures figures(String label, Collection<Sums> parts, Predicate<Instant> within) {
        Collection<Report.Critical> files = parts.stream()
                .flatMap(part -> part.files.values().stream())
                .collect(Collectors.toMap(Report.Critical::path, file -> file, Report.Critical::plus))
                .values();
        List<Activity.Session> sessions = activity.sessions().stream()
                .filter(session -> within.test(session.started()))
                .toList();
        return new Report.Figures(
                label,
                sum(parts, part -> part.count),
                sum(files, Report.Critical::added),
                sum(files, Report.Critical::removed),
                sum(parts, part -> part.codeLines),
                sum(files, Report.Critical::agentLines),
                sum(parts, part -> part.alive),
                sessions.size(),
                sum(parts, part -> part.reverts),
                sum(parts, part -> part.fixes),
                tokens(within),
                mostDiscussed(sessions),
                top(files.stream()
                        .filter(file -> file.commits() > 1)
                        .map(file -> new Report.Ranked(file.path(), file.commits()))),
                files.stream()
                        .filter(file -> critical.test(file.path()))
                        .sorted(Comparator.<Report.Critical>comparingLong(file -> -file.commits())
                                .thenComparing(Report.Critical::path))
                        .toList());
    }

    private static <T> long sum(Collection<T> items, ToLongFunction<T> figure) {
        return items.stream().mapToLong(figure).sum();
    }

    private List<Report.Usage> tokens(Predicate<Instant> within) {
        Map<String, Report.Usage> byModel = activity.tokens().stream()
                .filter(spent -> within.test(spent.day()))
                .map(spent -> new Report.Usage(
                        spent.model(), spent.input(), spent.output(), spent.cacheRead(), spent.cacheWrite()))
                .collect(Collectors.toMap(Report.Usage::model, usage -> usage, Report.Usage::plus, TreeMap::new));
        return byModel.values().stream()
                .sorted(Comparator.comparingLong(usage -> -usage.output()))
                .toList();
    }

    private List<Report.Ranked> mostDiscussed(List<Activity.Session> sessions) {
        Map<String, Long> byPath = sessions.stream()
                .flatMap(session -> session.paths().stream()
                        .flatMap(path -> history.lastName(path, includedPaths).stream())
                        .distinct())
                .collect(Collectors.groupingBy(path -> path, Collectors.counting()));
        return top(byPath.entrySet().stream().map(file -> new Report.Ranked(file.getKey(), file.getValue())));
    }

    private static List<Report.Ranked> top(Stream<Report.Ranked> files) {
        return files.sorted(Comparator.<Report.Ranked>comparingLong(file -> -file.count())
                        .thenComparing(Report.Ranked::path))
                .limit(RANKED)
                .toList();
    }
}
