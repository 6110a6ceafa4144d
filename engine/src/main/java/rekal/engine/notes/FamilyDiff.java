package rekal.engine.notes;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;
import rekal.index.link.WrittenLines;

/** Reads the part of each commit that one family wrote. It must be given the commits oldest first. */
final class FamilyDiff {
    /** With more, the command line may be too long for the system. */
    private static final int MOST_FILES = 500;

    /** A line, and when the edit was made that wrote it or took it out. */
    record Dated(String path, NoteTask.Line line, long time) {}

    /**
     * A commit, redacted.
     *
     * @param isCopy whether earlier commits had most of its lines, as after a rebase or a squash. Those lines are left out
     * @param removed the hashes of the lines that it took out, by path
     */
    record OfCommit(
            String sha, Instant time, String message, List<Dated> lines, boolean isCopy, Map<String, long[]> removed) {
        boolean hasLines() {
            return !lines.isEmpty();
        }

        OfCommit writtenBetween(long from, long to) {
            List<Dated> some = lines.stream()
                    .filter(line -> line.time() >= from && line.time() < to)
                    .toList();
            return new OfCommit(sha, time, message, some, isCopy, removed);
        }
    }

    private final Repository repository;
    private final Redactor redactor;
    private final Map<String, List<CodeChanges.Edit>> edits;
    private final LongHashSet seen = new LongHashSet();

    FamilyDiff(Repository repository, List<EditCatalog.Member> family) {
        this.repository = repository;
        redactor = Redactor.of(repository);
        edits = family.stream()
                .flatMap(member -> member.work().edits().stream())
                .filter(CodeChanges.Edit::isInRepository)
                .sorted(Comparator.comparingLong(CodeChanges.Edit::time))
                .collect(Collectors.groupingBy(CodeChanges.Edit::path));
    }

    /** Empty if git lacks the commit. */
    Optional<OfCommit> of(LinkedCommit commit) {
        List<String> paths = commit.files().stream()
                .filter(edits::containsKey)
                // A pattern may have been added since the capture.
                .filter(path -> redactor.redact(path).equals(path))
                .limit(MOST_FILES)
                .toList();
        return CommitDiff.ofFiles(repository, commit.sha(), paths).map(diff -> of(commit, diff));
    }

    private OfCommit of(LinkedCommit commit, CommitDiff diff) {
        List<Dated> lines = new ArrayList<>();
        Map<String, long[]> removed = new HashMap<>();
        diff.hunks().stream()
                .collect(Collectors.groupingBy(FamilyDiff::pathOf, LinkedHashMap::new, Collectors.toList()))
                .forEach((path, hunks) -> {
                    lines.addAll(linesOf(path, hunks, commit));
                    removed.put(
                            path,
                            hunks.stream()
                                    .flatMap(hunk -> hunk.removed().stream())
                                    .filter(line -> LineWeights.weight(Hashes.dense(line)) == 1)
                                    .mapToLong(Hashes::line)
                                    .toArray());
                });
        List<Dated> added = lines.stream().filter(each -> each.line().isAdded()).toList();
        Predicate<Dated> isSeen = each -> each.line().isAdded() && seen.contains(keyOf(each));
        boolean isCopy = added.stream().filter(isSeen).count() * 2 > added.size();
        List<Dated> own = isCopy ? added.stream().filter(isSeen.negate()).toList() : lines;
        added.forEach(each -> seen.add(keyOf(each)));
        String message = (diff.subject() + "\n" + CommitMessage.proseOf(diff.body())).strip();
        return new OfCommit(diff.sha(), diff.time(), redactor.redact(message), own, isCopy, removed);
    }

    /** The same line is another if a later edit wrote it again. */
    private static long keyOf(Dated added) {
        return added.line().hashes()[0] + added.path().hashCode() + added.time();
    }

    private static String pathOf(CommitDiff.Hunk hunk) {
        return hunk.path().equals("/dev/null") ? hunk.oldPath() : hunk.path();
    }

    private List<Dated> linesOf(String path, List<CommitDiff.Hunk> hunks, LinkedCommit commit) {
        List<CodeChanges.Edit> before = Stream.of(path, hunks.getFirst().oldPath())
                .distinct()
                .flatMap(name -> edits.getOrDefault(name, List.of()).stream())
                .filter(edit -> Attribution.precedes(edit, commit))
                .toList();
        LongLongHashMap times = new LongLongHashMap();
        before.forEach(edit -> Arrays.stream(edit.lines()).forEach(line -> times.put(line, edit.time())));
        LongHashSet written = LongHashSet.from(times.keys().toArray());
        List<Dated> lines = new ArrayList<>();
        for (CommitDiff.Hunk hunk : before.isEmpty() ? List.<CommitDiff.Hunk>of() : hunks) {
            List<Dated> added = addedBy(hunk, path, written, times);
            // The ledger does not have the lines that an edit removed. Beside a person's lines, they are taken for that
            // person's.
            if (!added.isEmpty() || hunk.added().isEmpty()) {
                long time = added.isEmpty()
                        ? before.getLast().time()
                        : added.getFirst().time();
                redactor.redact(String.join("\n", hunk.removed()))
                        .lines()
                        .forEach(line ->
                                lines.add(new Dated(path, new NoteTask.Line(hunk.start(), line, new long[0]), time)));
            }
            lines.addAll(added);
        }
        return lines;
    }

    private List<Dated> addedBy(CommitDiff.Hunk hunk, String path, LongHashSet written, LongLongHashMap times) {
        int[] places = IntStream.range(0, hunk.added().size())
                .filter(at -> !Hashes.dense(hunk.added().get(at)).isEmpty())
                .toArray();
        List<String> dense = Arrays.stream(places)
                .mapToObj(hunk.added()::get)
                .map(Hashes::dense)
                .toList();
        WrittenLines forms = WrittenLines.ofUsualBreaks(path, dense, written);
        List<Dated> added = new ArrayList<>();
        for (int at = 0; at < dense.size(); at++) {
            List<String> asWritten = forms.writtenAt(at);
            String text = hunk.added().get(places[at]);
            // A line with a secret gets no hash, by which a guess could be tested.
            if (!asWritten.isEmpty() && redactor.redact(text).equals(text)) {
                long[] hashes = Stream.concat(Stream.of(dense.get(at)), asWritten.stream())
                        .mapToLong(Hashes::text)
                        .distinct()
                        .toArray();
                long time = times.get(Hashes.text(asWritten.getFirst()));
                added.add(new Dated(path, new NoteTask.Line(hunk.start() + places[at], text, hashes), time));
            }
        }
        return added;
    }

    /** Two commits of one call may change one file, and then a line's number alone does not say which is meant. */
    static List<NoteTask.Change> labelled(List<OfCommit> commits) {
        Set<String> taken = new HashSet<>();
        List<NoteTask.Change> changes = new ArrayList<>();
        for (OfCommit commit : commits) {
            List<NoteTask.FileChange> files = new ArrayList<>();
            commit.lines().stream()
                    .collect(Collectors.groupingBy(
                            Dated::path, LinkedHashMap::new, Collectors.mapping(Dated::line, Collectors.toList())))
                    .forEach((path, lines) -> files.add(new NoteTask.FileChange(
                            path,
                            Titles.oneLine(path) + (taken.add(path) ? "" : "@" + Revisions.shorten(commit.sha())),
                            lines)));
            changes.add(new NoteTask.Change(commit.sha(), commit.time(), commit.message(), files));
        }
        return changes;
    }
}
