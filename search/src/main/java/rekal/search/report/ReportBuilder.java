package rekal.search.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.IntObjectHashMap;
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
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Settings;
import rekal.capture.ledger.Activity;
import rekal.search.query.PathPattern;

/** Adds commits and sessions up, for any stretch of time. */
@API(status = INTERNAL)
public final class ReportBuilder {
    private static final int RANKED = 10;
    private static final long DAY = Duration.ofDays(1).toSeconds();

    /** What some commits did to one file. */
    private static final class FileSums {
        long commits;
        long added;
        long removed;
        long agentLines;
        long quickFixes;
    }

    private final Changes changes;
    private final Tally tally;
    private final Activity activity;
    private final Authorship authorship;
    private final Predicate<String> critical;
    private final BitSet known;

    public ReportBuilder(Changes changes, Activity activity, Authorship authorship, Settings settings) {
        this.changes = changes;
        tally = changes.tally;
        this.activity = activity;
        this.authorship = authorship;
        critical = anyOf(settings.reportCritical());
        known = changes.paths(anyOf(settings.reportExcluded()).negate());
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
                (int) Arrays.stream(changes.commits).filter(tally::isPartial).count());
    }

    private SortedMap<String, Sums> sumsBy(Period period) {
        SortedMap<String, Sums> byLabel = new TreeMap<>();
        LongObjectHashMap<Sums> byDay = new LongObjectHashMap<>();
        for (int commit : changes.commits) {
            long day = Math.floorDiv(tally.authored.get(commit), DAY);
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
        final IntObjectHashMap<FileSums> files = new IntObjectHashMap<>();
        int count;
        long codeLines;
        long alive;
        long reverts;
        int fixes;

        void add(int commit) {
            boolean fix = false;
            for (int change = tally.firstChange(commit); change < tally.firstChange(commit + 1); change++) {
                if (known.get(tally.paths.get(change))) {
                    FileSums file = files.get(changes.nameOf(change));
                    if (file == null) {
                        file = new FileSums();
                        files.put(changes.nameOf(change), file);
                    }
                    boolean quick = changes.isQuickFix(change);
                    file.commits++;
                    file.added += tally.added.get(change);
                    file.removed += tally.removed.get(change);
                    file.agentLines += authorship.written(change);
                    file.quickFixes += quick ? 1 : 0;
                    codeLines += tally.lines.get(change);
                    alive += authorship.alive(change);
                    fix |= quick;
                }
            }
            count++;
            reverts += tally.isRevert(commit) ? 1 : 0;
            fixes += fix ? 1 : 0;
        }
    }

    private Report.Figures figures(String label, Collection<Sums> parts, Predicate<Instant> within) {
        Map<String, Report.Critical> files = new HashMap<>();
        parts.forEach(part -> part.files
                .iterator()
                .forEachRemaining(file -> files.merge(
                        tally.pathNames.get(file.key),
                        new Report.Critical(
                                tally.pathNames.get(file.key),
                                file.value.commits,
                                file.value.added,
                                file.value.removed,
                                file.value.agentLines,
                                file.value.quickFixes),
                        Report.Critical::plus)));
        ToLongFunction<ToLongFunction<Sums>> total =
                figure -> parts.stream().mapToLong(figure).sum();
        Report.Critical sum =
                files.values().stream().reduce(new Report.Critical("", 0, 0, 0, 0, 0), Report.Critical::plus);
        List<Activity.Session> sessions = activity.sessions().stream()
                .filter(session -> within.test(session.started()))
                .toList();
        return new Report.Figures(
                label,
                total.applyAsLong(part -> part.count),
                sum.added(),
                sum.removed(),
                total.applyAsLong(part -> part.codeLines),
                sum.agentLines(),
                total.applyAsLong(part -> part.alive),
                sessions.size(),
                total.applyAsLong(part -> part.reverts),
                total.applyAsLong(part -> part.fixes),
                activity.tokens().stream()
                        .filter(spent -> within.test(spent.day()))
                        .map(spent -> new Report.Usage(
                                spent.model(), spent.input(), spent.output(), spent.cacheRead(), spent.cacheWrite()))
                        .collect(
                                Collectors.toMap(Report.Usage::model, usage -> usage, Report.Usage::plus, TreeMap::new))
                        .values()
                        .stream()
                        .sorted(Comparator.comparingLong(usage -> -usage.output()))
                        .toList(),
                top(sessions.stream()
                        .flatMap(session -> session.paths().stream()
                                .flatMap(path -> changes.lastName(path, known).stream())
                                .distinct())
                        .collect(Collectors.groupingBy(path -> path, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(file -> new Report.Ranked(file.getKey(), file.getValue()))),
                top(files.values().stream()
                        .filter(file -> file.commits() > 1)
                        .map(file -> new Report.Ranked(file.path(), file.commits()))),
                files.values().stream()
                        .filter(file -> critical.test(file.path()))
                        .sorted(Comparator.<Report.Critical>comparingLong(file -> -file.commits())
                                .thenComparing(Report.Critical::path))
                        .toList());
    }

    private static List<Report.Ranked> top(Stream<Report.Ranked> files) {
        return files.sorted(Comparator.<Report.Ranked>comparingLong(file -> -file.count())
                        .thenComparing(Report.Ranked::path))
                .limit(RANKED)
                .toList();
    }
}
