package rekal.engine.digest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.MergeSubject;
import rekal.search.digest.PieceOfWork;
import rekal.search.digest.TurnRange;

/** Groups commits by the branch that brought them in, following first parents. A commit goes to the first group that reaches it. */
final class BranchWalk {
    /**
     * The commits of one piece of work.
     *
     * @param branch empty if it has none, or if its merge does not name it
     * @param commits oldest first. The last of a merged branch is its merge
     */
    record Group(PieceOfWork.Kind kind, String branch, List<CommitMessage> commits) {}

    private final Map<String, CommitMessage> left = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private final List<CommitMessage> order = new ArrayList<>();

    void add(Collection<CommitMessage> commits) {
        commits.forEach(commit -> left.put(commit.sha(), commit));
    }

    /** From the tip of a branch whose own commits are each a piece of work. */
    void mainline(String tip) {
        walk(tip, null);
    }

    void unmerged(String branch, String tip) {
        Group group = new Group(PieceOfWork.Kind.UNMERGED, branch, new ArrayList<>());
        walk(tip, group);
        if (!group.commits().isEmpty()) {
            groups.add(group);
        }
    }

    /** In the order in which they came in. */
    List<Group> groups() {
        return groups;
    }

    /** The commits that were walked so far, in the order in which they came in. */
    List<CommitMessage> order() {
        return List.copyOf(order);
    }

    private void walk(String tip, @Nullable Group owner) {
        // The whole line is taken first, so that the walk of a merged branch ends where that forked off.
        List<CommitMessage> line = new ArrayList<>();
        for (CommitMessage commit = left.remove(tip); commit != null; ) {
            line.add(commit);
            commit = commit.parents().isEmpty()
                    ? null
                    : left.remove(commit.parents().getFirst());
        }
        for (CommitMessage commit : line.reversed()) {
            if (commit.isMerge()) {
                merge(commit, owner);
            } else if (owner == null) {
                groups.add(new Group(PieceOfWork.Kind.COMMIT, "", List.of(commit)));
            } else {
                owner.commits().add(commit);
            }
            order.add(commit);
        }
    }

    private void merge(CommitMessage merge, @Nullable Group owner) {
        List<String> merged =
                merge.parents().stream().skip(1).filter(left::containsKey).toList();
        Optional<MergeSubject> subject = MergeSubject.of(merge.subject());
        String branch = subject.map(MergeSubject::branch).orElse("");
        boolean requested = subject.filter(said -> !said.request().isEmpty()).isPresent();
        if (merged.isEmpty() || (!requested && owner != null && branch.equals(owner.branch()))) {
            // It only caught up, or pulled the branch into itself.
            merged.forEach(parent -> walk(parent, owner));
        } else if (!requested && TurnRange.isTrunk(branch)) {
            merged.forEach(this::mainline);
        } else {
            Group group = new Group(PieceOfWork.Kind.MERGED, branch, new ArrayList<>());
            merged.forEach(parent -> walk(parent, group));
            group.commits().add(merge);
            groups.add(group);
        }
    }
}
