package rekal.search.report;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.IntHashSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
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
    private static final Duration QUICK = Duration.ofDays(1);

    private final List<CommitRecord> commits;
    private final Activity activity;
    private final Authorship authorship;
    private final Predicate<String> critical;
    private final Set<String> known = new HashSet<>();
    /** The last name of a file: by a commit and the path that it had there, and by any path alone. */
    private final Map<String, String> names = new HashMap<>();

    private final Set<String> quickFixes = new HashSet<>();

    /** {@code commits} are newest first. */
    public ReportBuilder(List<CommitRecord> commits, Activity activity, Authorship authorship, Settings settings) {
        this.commits = commits;
        this.activity = activity;
        this.authorship = authorship;
        critical = anyOf(settings.reportCritical());
        commits.stream()
                .flatMap(commit -> commit.files().stream())
                .map(CommitRecord.Change::path)
                .distinct()
                .filter(anyOf(settings.reportExcluded()).negate())
                .forEach(known::add);
        findQuickFixes();
        followRenames();
    }

    private void findQuickFixes() {
        Map<String, Deque<Map.Entry<Instant, int[]>>> recent = new HashMap<>();
        for (CommitRecord commit : commits.reversed().stream()
                .sorted(Comparator.comparing(CommitRecord::authored))
                .toList()) {
            for (CommitRecord.Change change : commit.files()) {
                Deque<Map.Entry<Instant, int[]>> additions =
                        recent.computeIfAbsent(change.path(), _ -> new ArrayDeque<>());
                additions.removeIf(addition -> addition.getKey().plus(QUICK).isBefore(commit.authored()));
                IntHashSet fixed = IntHashSet.from(change.fixed());
                if (!fixed.isEmpty()
                        && additions.stream()
                                .anyMatch(addition ->
                                        Arrays.stream(addition.getValue()).anyMatch(fixed::contains))) {
                    quickFixes.add(commit.sha() + change.path());
                }
                additions.add(Map.entry(commit.authored(), change.lines()));
            }
        }
    }

    private void followRenames() {
        Map<String, String> renames = new HashMap<>();
        for (CommitRecord commit : commits) {
            commit.files()
                    .forEach(change -> names.put(
                            commit.sha() + change.path(), renames.getOrDefault(change.path(), change.path())));
            for (CommitRecord.Change change : commit.files()) {
                String name = names.getOrDefault(commit.sha() + change.path(), change.path());
                names.putIfAbsent(change.oldPath(), name);
                renames.put(change.oldPath(), name);
            }
        }
    }

    private static Predicate<String> anyOf(List<String> patterns) {
        return patterns.stream().<Predicate<String>>map(PathPattern::new).reduce(_ -> false, Predicate::or);
    }

    /** With {@code only}, the report has that one period. */
    public Report report(String subject, String head, Period period, @Nullable String only) {
        List<Report.Figures> periods = Stream.of(
                        commits.stream().map(CommitRecord::authored),
                        activity.sessions().stream().map(Activity.Session::started),
                        activity.tokens().stream().map(Activity.Spent::day))
                .flatMap(times -> times)
                .map(period::label)
                .distinct()
                .sorted()
                .filter(label -> only == null || label.equals(only))
                .map(label -> figures(label, time -> period.label(time).equals(label)))
                .toList();
        return new Report(
                subject,
                head,
                period,
                figures("total", time -> only == null || period.label(time).equals(only)),
                periods,
                (int) commits.stream().filter(CommitRecord::partial).count());
    }

    private Report.Figures figures(String label, Predicate<Instant> within) {
        List<CommitRecord> own = commits.stream()
                .filter(commit -> within.test(commit.authored()))
                .toList();
        Map<String, Report.Critical> files = new TreeMap<>();
        long codeLines = 0;
        long alive = 0;
        Set<String> fixes = new HashSet<>();
        for (CommitRecord commit : own) {
            for (CommitRecord.Change change : commit.files().stream()
                    .filter(file -> known.contains(file.path()))
                    .toList()) {
                Authorship.Share share = authorship.of(commit, change);
                boolean quick = quickFixes.contains(commit.sha() + change.path());
                String name = names.getOrDefault(commit.sha() + change.path(), change.path());
                files.merge(
                        name,
                        new Report.Critical(name, 1, change.added(), change.removed(), share.written(), quick ? 1 : 0),
                        Report.Critical::plus);
                codeLines += change.lines().length;
                alive += share.alive();
                if (quick) {
                    fixes.add(commit.sha());
                }
            }
        }
        Report.Critical sum =
                files.values().stream().reduce(new Report.Critical("", 0, 0, 0, 0, 0), Report.Critical::plus);
        List<Activity.Session> sessions = activity.sessions().stream()
                .filter(session -> within.test(session.started()))
                .toList();
        return new Report.Figures(
                label,
                own.size(),
                sum.added(),
                sum.removed(),
                codeLines,
                sum.agentLines(),
                alive,
                sessions.size(),
                own.stream().filter(CommitRecord::revert).count(),
                fixes.size(),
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
                                .filter(known::contains)
                                .map(path -> names.getOrDefault(path, path))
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
                        .sorted(Comparator.comparingLong(file -> -file.commits()))
                        .toList());
    }

    private static List<Report.Ranked> top(Stream<Report.Ranked> files) {
        return files.sorted(Comparator.<Report.Ranked>comparingLong(file -> -file.count())
                        .thenComparing(Report.Ranked::path))
                .limit(RANKED)
                .toList();
    }
}
