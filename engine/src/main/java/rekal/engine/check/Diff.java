package rekal.engine.check;

import static java.util.Objects.requireNonNullElseGet;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Branch;
import rekal.capture.git.ChangedFile;
import rekal.capture.git.DiffReader;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.index.line.FileKind;
import rekal.search.digest.TurnRange;

/**
 * A change as git has it.
 *
 * @param base the commit that it starts from; null if there is none
 * @param head the last of its commits, or the one that its uncommitted part rests on
 * @param uncommitted whether it goes on into the index or the work tree
 */
record Diff(@Nullable String base, @Nullable String head, boolean uncommitted, List<ChangedFile> files) {
    private static final Pattern RANGE = Pattern.compile("(.*?)\\.{2,3}(.*)");

    /** The work tree, against the point where its branch left the main one. */
    static Diff ofWorkTree(Repository repository) {
        requireWorkTree(repository);
        String head = repository.headCommit().orElse(null);
        String base = head == null ? null : forkPointOf(head, repository);
        DiffReader reader = new DiffReader(repository);
        return new Diff(
                base,
                head,
                true,
                reader.toWorkTree(
                        requireNonNullElseGet(base, reader::emptyTree),
                        path -> FileKind.of(path) != FileKind.GENERATED));
    }

    static Diff ofStaged(Repository repository) {
        requireWorkTree(repository);
        String head = repository.headCommit().orElse(null);
        DiffReader reader = new DiffReader(repository);
        return new Diff(head, head, true, reader.toStaged(requireNonNullElseGet(head, reader::emptyTree)));
    }

    /** A range from where its ends parted, as a pull request shows it. One commit is compared with its first parent. */
    static Diff of(String target, Repository repository) {
        Matcher range = RANGE.matcher(target);
        String to = range.matches() ? orHead(range.group(2)) : target;
        String from = range.matches() ? orHead(range.group(1)) : target + "^";
        Map<String, String> commits = repository.resolve(List.of(from, to));
        String head = commits.get(to);
        if (head == null) {
            throw new RekalException(
                    "'" + to
                            + "' is not a commit of this repository. Give a commit, a range such as main..HEAD, or nothing for the work tree.");
        }
        String start = commits.get(from);
        if (start == null
                && (range.matches() || new HistoryView(repository).cutOff().contains(head))) {
            throw new RekalException("'" + from + "' is not a commit of this repository." + shallowHint(repository));
        }
        String base = start == null || !range.matches()
                ? start
                : mergeBase(repository, head, List.of(start))
                        .orElseThrow(() -> new RekalException(
                                "'" + from + "' and '" + to + "' have no commit in common." + shallowHint(repository)));
        DiffReader reader = new DiffReader(repository);
        return new Diff(base, head, false, reader.toCommit(requireNonNullElseGet(base, reader::emptyTree), head));
    }

    private static String orHead(String end) {
        return end.isEmpty() ? "HEAD" : end;
    }

    private static String shallowHint(Repository repository) {
        return new HistoryView(repository).cutOff().isEmpty()
                ? ""
                : " This clone is shallow: run 'git fetch --unshallow'.";
    }

    private static void requireWorkTree(Repository repository) {
        if (repository.workTree() == null) {
            throw new RekalException("there is no work tree here. Give a range, such as main..topic.");
        }
    }

    /** With several main branches, the last commit that any of them has. With none, the head itself. */
    private static String forkPointOf(String head, Repository repository) {
        List<String> trunks = Branch.allOf(repository).stream()
                .filter(branch -> branch.isDefault() || TurnRange.isTrunk(branch.name()))
                .map(Branch::tip)
                .distinct()
                .toList();
        return trunks.isEmpty() || trunks.contains(head)
                ? head
                : mergeBase(repository, head, trunks).orElse(head);
    }

    private static Optional<String> mergeBase(Repository repository, String head, List<String> others) {
        return repository
                .git()
                .run(Stream.concat(Stream.of("merge-base", head), others.stream())
                        .toArray(String[]::new))
                .lines()
                .stream()
                .findFirst();
    }

    /** Its commits, oldest first. */
    List<String> commits(Repository repository) {
        return range().flatMap(new History(repository)::range).orElse(List.of());
    }

    /** Its commits, as a range that git takes. Empty if it has none. */
    Optional<String> range() {
        if (head == null || head.equals(base)) {
            return Optional.empty();
        }
        return Optional.of(base == null ? head : base + ".." + head);
    }
}
