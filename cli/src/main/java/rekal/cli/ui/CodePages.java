package rekal.cli.ui;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Revisions;
import rekal.cli.output.WhyText;
import rekal.cli.view.DiffView;
import rekal.cli.view.LogView;
import rekal.cli.view.SnapshotView;
import rekal.cli.view.WhyView;
import rekal.engine.core.ReadView;
import rekal.engine.log.CommitLog;
import rekal.engine.log.LogEntry;
import rekal.engine.snapshot.Difference;
import rekal.engine.snapshot.Frozen;
import rekal.engine.snapshot.Snapshots;
import rekal.engine.source.FileDiff;
import rekal.engine.source.Sources;
import rekal.engine.source.WorkTreeFiles;
import rekal.engine.why.Blamer;
import rekal.engine.why.Explainer;
import rekal.index.link.Evidence;
import rekal.search.why.BlameRequest;
import rekal.search.why.FileBlame;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;

/** The page's views of files, commits and snapshots. */
record CodePages(ReadView view) {
    /** The characters of a diff that are sent. Every file is named and counted all the same. */
    private static final int MAX_PATCH = 1 << 20;

    private static final int LINE_SESSIONS = 4;

    record Commit(String sha, String author, Instant ts, String subject, String body) {
        static Commit of(Sources.Commit commit) {
            return new Commit(commit.sha(), commit.author(), commit.time(), commit.subject(), commit.body());
        }
    }

    /** {@code linked} says whether the page can open the file. */
    private record Change(
            String path,
            int added,
            int removed,
            List<String> remarks,
            boolean linked,
            List<String> lines,
            boolean cut) {}

    private record CommitPage(Commit commit, WhyView why, List<Change> changes, boolean waiting) {}

    /**
     * A file, with the session of each line.
     *
     * @param version changes with the text
     * @param writers each line's place among the {@code titles}, or -1
     * @param now of a commit's file, its name in the work tree
     * @param frozen its text in the snapshot that was asked for
     * @param waiting whether some commits are not captured yet
     */
    private record FilePage(
            String text,
            String version,
            List<Integer> writers,
            List<String> titles,
            @Nullable String now,
            @Nullable String frozen,
            boolean waiting) {}

    /**
     * The reasons for a line.
     *
     * @param detours by the id of a session, how the line that it wrote became this one
     * @param waiting whether some commits are not captured yet, so that finding no session proves nothing
     */
    private record LinePage(
            WhyView why, WhyAnswer.@Nullable Origin origin, Map<String, String> detours, boolean waiting) {}

    private record Changed(boolean changed) {}

    /** {@code otherBranches} has a branch for each commit that HEAD lacks. */
    private record TimelinePage(
            @Nullable String branch,
            Map<String, String> otherBranches,
            List<Commit> commits,
            Set<String> merges,
            Set<String> replaced,
            LogView log,
            List<SnapshotView> snapshots) {}

    private record Maker(String sessionId, int firstTurn, String title, List<String> evidence) {}

    private record SnapshotPage(SnapshotView snapshot, DiffView difference, List<Change> changes) {}

    Object commit(String sha) {
        Sources sources = new Sources(view.repository());
        return new CommitPage(
                Commit.of(sources.commits(List.of(sha)).getFirst()),
                WhyView.of(new Explainer(view).answer(new WhyRequest(sha, null, Integer.MAX_VALUE))),
                changes(FileDiff.allIn(sources.patch(sha)), FileDiff::hasText),
                view.lacksCommits());
    }

    private List<Change> changes(List<FileDiff> files, Predicate<FileDiff> linked) {
        List<Change> changes = new ArrayList<>();
        int room = MAX_PATCH;
        for (FileDiff file : files) {
            // One large file leaves room for the others.
            int share = room / 2;
            int count = 0;
            for (; count < file.lines().size() && file.lines().get(count).length() < share; count++) {
                share -= file.lines().get(count).length() + 1;
            }
            room -= room / 2 - share;
            changes.add(new Change(
                    file.path(),
                    file.added(),
                    file.removed(),
                    file.remarks(),
                    linked.test(file),
                    file.lines().subList(0, count),
                    count < file.lines().size()));
        }
        return changes;
    }

    /** As it is in the work tree, or at a commit. */
    Object file(String path, @Nullable String at, @Nullable String snapshot) {
        // Taken before the blame, so that a later click on a line can tell whether the file has changed since.
        String version = at == null ? versionOf(path) : "";
        FileBlame blame = new Blamer(view).blame(new BlameRequest(placeOf(path, at), at, null, 1, Integer.MAX_VALUE));
        Map<String, Integer> numbers = new HashMap<>();
        List<String> titles = new ArrayList<>();
        List<Integer> writers = new ArrayList<>();
        for (FileBlame.Line line : blame.lines()) {
            FileBlame.Writer writer = line.writer();
            writers.add(
                    writer == null
                            ? -1
                            : numbers.computeIfAbsent(writer.session().id(), _ -> {
                                titles.add(writer.session().title());
                                return titles.size() - 1;
                            }));
        }
        return new FilePage(
                blame.lines().stream().map(FileBlame.Line::text).collect(Collectors.joining("\n")),
                version,
                writers,
                titles,
                at == null ? null : nameNow(path, at),
                snapshot == null
                        ? null
                        : new Snapshots(view.repository())
                                .text(frozen(snapshot), path)
                                .orElse(null),
                view.lacksCommits());
    }

    private @Nullable String nameNow(String path, String at) {
        String commit = new Revisions(view.repository()).requireCommit(at);
        return new WorkTreeFiles(view.repository()).nameNow(path, commit).orElse(null);
    }

    Object line(String path, @Nullable String at, @Nullable String version, int line) {
        if (at == null && version != null && !version.equals(versionOf(path))) {
            return new Changed(true);
        }
        // As a range, the number cannot be taken for a part of the file's name.
        WhyAnswer answer = new Explainer(view)
                .answer(new WhyRequest(placeOf(path, at) + ":" + line + "-" + line, at, LINE_SESSIONS));
        return new LinePage(
                WhyView.of(answer),
                answer.origin(),
                answer.detours().entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, detour -> WhyText.describe(detour.getValue()))),
                view.lacksCommits());
    }

    private String placeOf(String path, @Nullable String at) {
        WorkTreeFiles files = new WorkTreeFiles(view.repository());
        return (at == null ? files.file(path) : files.place(path)).toString();
    }

    private String versionOf(String path) {
        Path file = new WorkTreeFiles(view.repository()).file(path);
        try {
            return Files.size(file) + "@" + Files.getLastModifiedTime(file);
        } catch (IOException cause) {
            throw RekalException.cannot("read " + path, cause);
        }
    }

    Object timeline(int limit) {
        Sources sources = new Sources(view.repository());
        List<Sources.Commit> commits = sources.newest(limit);
        List<LogEntry> log =
                new CommitLog(view).of(commits.stream().map(Sources.Commit::sha).collect(Collectors.toSet()), limit);
        return new TimelinePage(
                sources.branch().orElse(null),
                sources.otherBranches(limit),
                commits.stream().map(Commit::of).toList(),
                sources.merges(commits.stream().map(Sources.Commit::sha).toList()),
                sources.leftBehind(log.stream().map(LogEntry::sha).toList()),
                LogView.of(log),
                SnapshotView.of(new Snapshots(view.repository()).list()));
    }

    /** The sessions of the commits that a merge brought in. */
    Object merged(String sha) {
        return new Explainer(view)
                .explain(sha, LINE_SESSIONS).sessions().stream()
                        .map(source -> new Maker(
                                source.place().sessionId(),
                                source.place().turn(),
                                source.session().title(),
                                source.evidence().stream().map(Evidence::label).toList()))
                        .toList();
    }

    /** Against the snapshot before it on the same commit, or else that commit. */
    Object snapshot(String id) {
        Snapshots snapshots = new Snapshots(view.repository());
        Frozen frozen = frozen(id);
        String before = snapshots.list().reversed().stream()
                .filter(other -> other.time().isBefore(frozen.time())
                        && other.workTree().equals(frozen.workTree())
                        && Objects.equals(other.head(), frozen.head()))
                .findFirst()
                .map(Frozen::id)
                .orElse(requireNonNullElse(frozen.head(), frozen.id()));
        Difference difference = snapshots.diff(before, frozen.id(), view);
        List<FileDiff> files = FileDiff.allIn(difference.patch());
        // A snapshot's line is explained as a line of the work tree.
        Set<String> present = Set.copyOf(new WorkTreeFiles(view.repository())
                .among(files.stream().map(FileDiff::path).toList()));
        return new SnapshotPage(
                SnapshotView.of(frozen),
                DiffView.of(new Difference(difference.from(), difference.to(), "", difference.sessions())),
                changes(files, file -> file.hasText() && present.contains(file.path())));
    }

    private Frozen frozen(String id) {
        return new Snapshots(view.repository())
                .named(id)
                .orElseThrow(() -> new RekalException("no snapshot's id starts with '" + id + "'."));
    }
}
