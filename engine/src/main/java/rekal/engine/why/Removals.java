package rekal.engine.why;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.FileLog;
import rekal.capture.git.Repository;
import rekal.engine.trace.Region;
import rekal.search.why.Declarations;

/** Finds the commit that removed a file or a name, among the newest that lead to {@code tip}. */
record Removals(Repository repository, String tip) {
    /** A mistyped name costs a diff of each of these commits. */
    static final int MOST_COMMITS = 2_000;

    /** A line that a commit removed. */
    private record Removed(CommitDiff commit, SourceFiles.Match line) {}

    /** The file that a name meant: from the caller's folder, from the root, or as the end of a path. */
    Optional<FileLog.Deletion> deletionOf(String name) {
        Path root = repository.root();
        List<String> paths = Stream.of(
                        repository.environment().resolve(name),
                        root.resolve(name).normalize())
                .filter(file -> file.startsWith(root))
                .map(file -> root.relativize(file).toString())
                .toList();
        List<FileLog.Deletion> deletions = log().deletions(tip, MOST_COMMITS);
        return deletions.stream()
                .filter(deletion -> paths.contains(deletion.path()))
                .findFirst()
                .or(() -> deletions.stream()
                        .filter(deletion -> deletion.path().endsWith("/" + name))
                        .findFirst());
    }

    Optional<WhyTarget> ofFile(FileLog.Deletion deletion) {
        String path = deletion.path();
        SourceFiles before = before(deletion.commit());
        List<String> lines = before.lines(path);
        String renamedTo =
                log().renameIn(deletion.commit(), path).map(FileLog.Rename::to).orElse(null);
        return removal(
                new WhyTarget.Lines(before.at(), path, lines, 1, lines.size(), null), deletion.commit(), renamedTo);
    }

    /**
     * The last removal of a declaration. That of a mere assignment counts only if there is no other.
     *
     * @param path the file to look in; null for all that are not prose
     * @param isMeant tests a declaration, given the files that it is among
     */
    Optional<WhyTarget> ofName(
            String name, @Nullable String path, BiPredicate<SourceFiles, SourceFiles.Match> isMeant) {
        List<Removed> declarations = new ArrayList<>();
        List<Removed> assignments = new ArrayList<>();
        log().changing(name, tip, MOST_COMMITS, SourceFiles.pathspecs(path), commit -> {
            Predicate<Removed> meant = removed -> isMeant.test(before(commit.sha()), removed.line());
            removedBy(commit, name, line -> Declarations.declares(line, name))
                    .filter(meant)
                    .forEach(declarations::add);
            if (assignments.isEmpty()) {
                removedBy(commit, name, line -> Declarations.assigns(line, name))
                        .filter(meant)
                        .forEach(assignments::add);
            }
            return declarations.isEmpty();
        });
        return Stream.concat(declarations.stream(), assignments.stream())
                .findFirst()
                .flatMap(removed -> ofName(name, removed));
    }

    /** Leaves out a line that its own hunk only rewrote. */
    private static Stream<Removed> removedBy(CommitDiff commit, String name, Predicate<String> declares) {
        Predicate<String> test = line -> line.contains(name) && declares.test(line);
        return commit.hunks().stream()
                .filter(hunk -> hunk.added().stream().noneMatch(test))
                .flatMap(hunk -> IntStream.range(0, hunk.removed().size())
                        .filter(at -> test.test(hunk.removed().get(at)))
                        .mapToObj(at -> new SourceFiles.Match(
                                hunk.oldPath(),
                                hunk.oldStart() + at,
                                hunk.removed().get(at))))
                .map(line -> new Removed(commit, line));
    }

    private Optional<WhyTarget> ofName(String name, Removed removed) {
        String commit = removed.commit().sha();
        SourceFiles before = before(commit);
        String path = removed.line().path();
        List<String> file = before.lines(path);
        Region region = Region.declaredAt(path, file, removed.line().number());
        return removal(
                new WhyTarget.Lines(before.at(), path, file, region.first(), region.last(), name),
                commit,
                newNameOf(region, commit).orElse(null));
    }

    /** The name of the declaration that took the place of another, and kept most of its lines. */
    private Optional<String> newNameOf(Region old, String commit) {
        FileLog.Rename file = log().renameIn(commit, old.path()).orElse(FileLog.Rename.none(old.path()));
        return log().diff(commit, file).stream()
                .flatMap(diff -> diff.hunks().stream())
                .filter(hunk -> !hunk.added().isEmpty()
                        && hunk.oldStart() <= old.first()
                        && old.first() < hunk.oldStart() + hunk.removed().size())
                .flatMap(hunk -> {
                    List<String> lines = new SourceFiles(repository, commit, null).lines(file.to());
                    return IntStream.range(
                                    hunk.start(), hunk.start() + hunk.added().size())
                            .mapToObj(number -> Region.declaredAt(file.to(), lines, number))
                            .filter(region -> region.name()
                                    .filter(name -> hunk.removed().stream()
                                            .noneMatch(line -> Declarations.declares(line, name)))
                                    .isPresent());
                })
                .filter(region -> region.grewFrom(old) && old.grewFrom(region))
                .findFirst()
                .flatMap(Region::name);
    }

    private Optional<WhyTarget> removal(WhyTarget.Lines lines, String commit, @Nullable String renamedTo) {
        return CommitDiff.of(repository, commit, null).map(diff -> new WhyTarget.Removed(lines, diff, renamedTo));
    }

    private SourceFiles before(String commit) {
        return new SourceFiles(repository, commit + "^", null);
    }

    private FileLog log() {
        return new FileLog(repository);
    }
}
