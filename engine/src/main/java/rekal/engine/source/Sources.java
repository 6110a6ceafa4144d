package rekal.engine.source;

import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Git;
import rekal.capture.git.History;
import rekal.capture.git.Repository;

/** The repository's commits, for a page that shows them beside the conversations. */
public record Sources(Repository repository) {
    private static final String FORMAT = "--format=%x00%H%x00%aN%x00%at%x00%s%x00%b%x00";
    private static final int FIELDS = 6;

    /** A commit, at its author's time. */
    public record Commit(String sha, String author, Instant time, String subject, String body) {}

    /** The newest of HEAD and every branch. */
    public List<Commit> newest(int limit) {
        return parse(repository
                .git()
                .run(
                        "rev-list",
                        "--ignore-missing",
                        "--author-date-order",
                        "--max-count=" + limit,
                        "--encoding=UTF-8",
                        FORMAT,
                        "HEAD",
                        "--branches",
                        "--"));
    }

    /** The branch that is checked out; empty if HEAD is detached or has no commit. */
    public Optional<String> branch() {
        return repository.head(Instant.EPOCH).map(CommitPoint::branch);
    }

    /** For the newest commits that HEAD does not have, a branch that has each. */
    public Map<String, String> otherBranches(int limit) {
        // Only 'log' can name a commit's source.
        return repository
                .git()
                .run(
                        "log",
                        "--no-show-signature",
                        "--ignore-missing",
                        "--author-date-order",
                        "--max-count=" + limit,
                        "--format=%H %S",
                        "--branches",
                        "--not",
                        "HEAD",
                        "--")
                .lines()
                .stream()
                .map(line -> line.split(" ", 2))
                .filter(fields -> fields.length == 2)
                .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1]));
    }

    /** Those of some commits that still exist. */
    public List<Commit> commits(Collection<String> shas) {
        return parse(repository
                .git()
                .feed(
                        shas.stream().map(sha -> sha + "\n").collect(Collectors.joining()),
                        "rev-list",
                        "--ignore-missing",
                        "--no-walk=unsorted",
                        "--encoding=UTF-8",
                        FORMAT,
                        "--stdin"));
    }

    private static List<Commit> parse(Git.Result result) {
        return Stream.of(result.output().split("\0", -1))
                .gather(Gatherers.windowFixed(FIELDS))
                .filter(fields -> fields.size() == FIELDS)
                .map(fields -> new Commit(
                        fields.get(1),
                        fields.get(2),
                        Instant.ofEpochSecond(fields.get(3).matches("\\d{1,15}") ? Long.parseLong(fields.get(3)) : 0),
                        fields.get(4),
                        fields.get(5).strip()))
                .toList();
    }

    /** Those of some commits that are merges. */
    public Set<String> merges(List<String> shas) {
        return new History(repository).merges(shas);
    }

    /** Those of some commits that no branch has any more, since they were amended, rebased or dropped. */
    public Set<String> leftBehind(Collection<String> shas) {
        Set<String> left = new HashSet<>(repository
                .git()
                .feed(
                        shas.stream().map(sha -> sha + "\n").collect(Collectors.joining()),
                        "rev-list",
                        "--ignore-missing",
                        "--stdin",
                        "--not",
                        "HEAD",
                        "--branches",
                        "--remotes",
                        "--")
                .lines());
        Set<String> existing = repository.resolve(shas).keySet();
        return shas.stream()
                .filter(sha -> left.contains(sha) || !existing.contains(sha))
                .collect(Collectors.toSet());
    }

    /** A unified diff against the commit's first parent. */
    public String patch(String sha) {
        return repository
                .git()
                .run(
                        "-c",
                        "core.quotePath=false",
                        "diff-tree",
                        "-r",
                        "--root",
                        "--no-commit-id",
                        "--patch",
                        "--find-renames",
                        "--diff-merges=first-parent",
                        sha,
                        "--")
                .output();
    }
}
