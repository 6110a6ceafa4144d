package rekal.search.report;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;

/**
 * Reads the commits that a profile lacks, and those that git would now count otherwise.
 *
 * <p>Each record has a <em>basis</em>: a hash of the replacements that were in effect, of whether a shallow clone ended at the commit,
 * and of which of its files were declared binary. A record is out of date if its basis is no longer today's.
 */
public final class ProfileUpdater {
    /** The basis where none of that applies. */
    private static final int PLAIN = 0;

    /** git is asked about the attributes of so many commits' files at once. */
    private static final int AT_A_TIME = 500;

    private final Profile profile;
    private final CommitTable table;
    private final CommitGraph graph;
    private final HistoryView view;
    private final String replacements;
    private final LongHashSet cutOff = new LongHashSet();
    private final Map<String, Boolean> declaredBinary;

    public ProfileUpdater(Profile profile, CommitGraph graph, Repository repository) {
        this.profile = profile;
        this.graph = graph;
        table = profile.table;
        view = new HistoryView(repository);
        replacements = view.replacements();
        view.cutOff().forEach(sha -> cutOff.add(CommitGraph.idOf(sha)));
        declaredBinary = view.declaredBinary(table.pathNames);
    }

    /** Those of some of the graph's commits that have to be read, in the same order. */
    public List<String> unread(int[] commits) {
        Set<String> arrived = Set.copyOf(view.withAllFiles(Arrays.stream(commits)
                .filter(commit -> recordOf(commit) >= 0 && table.isPartial(recordOf(commit)))
                .mapToObj(graph::sha)
                .toList()));
        return Arrays.stream(commits)
                .filter(commit -> !isCurrent(commit) || (!arrived.isEmpty() && arrived.contains(graph.sha(commit))))
                .mapToObj(graph::sha)
                .toList();
    }

    private int recordOf(int commit) {
        return table.commit(graph.id(commit));
    }

    private boolean isCurrent(int commit) {
        int record = recordOf(commit);
        if (record < 0) {
            return false;
        }
        int basis = basisOf(
                graph.id(commit),
                () -> table.changesOf(record)
                        .flatMap(change -> IntStream.of(table.paths.get(change), table.oldPaths.get(change)))
                        .mapToObj(table.pathNames::get));
        return table.bases.get(record) == CommitRecord.UNKNOWN
                ? basis == PLAIN && looksPlain(commit, record)
                : basis == table.bases.get(record);
    }

    /**
     * Whether a record of the first release, which has no basis, can be trusted. It cannot if a file has no counted
     * lines, as if it were declared binary. Nor can it if the commit only adds and was read before its parent, as at
     * the end of a shallow clone.
     */
    private boolean looksPlain(int commit, int record) {
        boolean uncounted = !table.isPartial(record)
                && table.changesOf(record)
                        .anyMatch(change -> table.added.get(change) + table.removed.get(change) == 0
                                && table.paths.get(change) == table.oldPaths.get(change));
        boolean likeARoot = table.changesOf(record).allMatch(change -> table.removed.get(change) == 0)
                && graph.parentsOf(commit)
                        .map(this::recordOf)
                        .anyMatch(parent -> parent < 0 || (parent > record && !table.wasReadAgain(parent)));
        return !uncounted && !likeARoot;
    }

    private int basisOf(long commit, Supplier<Stream<String>> paths) {
        String binary = declaredBinary.isEmpty()
                ? ""
                : paths.get()
                        .filter(declaredBinary::containsKey)
                        .map(path -> path + declaredBinary.get(path))
                        .collect(Collectors.joining());
        return replacements.isEmpty() && binary.isEmpty() && !cutOff.contains(commit)
                ? PLAIN
                : (int) Hashes.text(replacements + cutOff.contains(commit) + binary) & Integer.MAX_VALUE;
    }

    /** Reads the {@link #unread} commits, oldest first, and saves them as it goes. */
    public void update(int[] commits, Progress progress) {
        List<String> unread = unread(commits);
        List<CommitRecord> read = new ArrayList<>();
        AtomicInteger done = new AtomicInteger();
        new History(view.repository()).counted(unread.reversed(), patch -> {
            read.add(CommitRecord.of(patch));
            progress.report("Reading commits", done.incrementAndGet(), unread.size());
            if (read.size() == AT_A_TIME) {
                save(read);
            }
        });
        save(read);
    }

    private void save(List<CommitRecord> read) {
        declaredBinary.putAll(view.declaredBinary(read.stream()
                .flatMap(ProfileUpdater::pathsOf)
                .filter(path -> table.path(path) < 0)
                .distinct()
                .toList()));
        read.forEach(commit ->
                profile.add(commit.withBasis(basisOf(CommitGraph.idOf(commit.sha()), () -> pathsOf(commit)))));
        read.clear();
    }

    private static Stream<String> pathsOf(CommitRecord commit) {
        return commit.files().stream().flatMap(file -> Stream.of(file.path(), file.oldPath()));
    }
}
