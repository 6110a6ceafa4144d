package rekal.engine.digest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.ledger.CodeChanges;
import rekal.engine.core.ReadView;
import rekal.engine.source.Sources;
import rekal.index.link.Attribution;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.digest.TurnRange;
import rekal.search.digest.WorkDone;

/**
 * Looks up what came of some turns: their edits, the commits that took those in, and the messages of these.
 *
 * @param unmerged the commits that only an unmerged branch has
 */
record WorkDoneLookup(ReadView view, Links links, Set<String> unmerged) {
    /** Only the commits that {@code count} are considered. If the digest is {@code only} of them, so are its notes. */
    List<TurnRange> addTo(List<TurnRange> ranges, Predicate<LinkedCommit> count, boolean only) {
        Map<Integer, List<LinkedCommit>> made = new HashMap<>();
        ranges.forEach(range -> made.put(range.session().number(), new ArrayList<>()));
        // A squashed or rebased commit goes before the original that an old branch still has.
        links.commits().values().stream()
                .filter(count)
                .sorted(Comparator.comparing((LinkedCommit commit) -> unmerged.contains(commit.sha()))
                        .thenComparingLong(LinkedCommit::authored))
                .forEach(commit -> commit.links()
                        .forEach(link -> made.getOrDefault(link.family(), new ArrayList<>())
                                .add(commit)));
        List<String> hashes = made.values().stream()
                .flatMap(List::stream)
                .map(LinkedCommit::sha)
                .distinct()
                .toList();
        Map<String, String> messages = new Sources(view.repository())
                .commits(hashes).stream()
                        .collect(Collectors.toMap(
                                Sources.Commit::sha, commit -> commit.subject() + "\n" + commit.body()));
        List<TurnRange> done = view.index((snapshot, _) -> {
            List<TurnRange> found = new ArrayList<>();
            for (TurnRange range : ranges) {
                List<LinkedCommit> commits = made.getOrDefault(range.session().number(), List.of());
                List<String> own = commits.stream()
                        .map(commit -> messages.getOrDefault(commit.sha(), ""))
                        .toList();
                found.add(new WorkDone(own, stepsOf(range, commits, snapshot)).addedTo(range));
            }
            return found;
        });
        return done.stream()
                .map(range -> {
                    List<LinkedCommit> commits =
                            made.getOrDefault(range.session().number(), List.of());
                    return new RangeNotes(view)
                            .filed(
                                    range,
                                    commits.stream().map(LinkedCommit::sha).toList(),
                                    only);
                })
                .toList();
    }

    private static List<WorkDone.Step> stepsOf(TurnRange range, List<LinkedCommit> commits, IndexSnapshot snapshot)
            throws IOException {
        int family = range.session().number();
        List<WorkDone.Step> steps = new ArrayList<>();
        for (int member : snapshot.families().group(family)) {
            for (CodeChanges.Edit edit : snapshot.work(member).edits()) {
                int turn = member == family ? edit.turn() : range.turnAt(edit.time());
                if (edit.isInRepository() && range.has(turn)) {
                    steps.add(new WorkDone.Step(turn, commitOf(edit, commits).orElse(null)));
                }
            }
        }
        // A commit may have no edit behind it, as when a command changed the files.
        for (LinkedCommit commit : commits) {
            commit.of(family)
                    .map(link -> link.member() == family ? link.turn() : range.turnAt(link.time()))
                    .filter(range::has)
                    .ifPresent(turn -> steps.add(new WorkDone.Step(turn, commit.sha())));
        }
        return steps;
    }

    /** The first commit of its file after an edit. An amended commit keeps its author's time, which may be before the edit. */
    private static Optional<String> commitOf(CodeChanges.Edit edit, List<LinkedCommit> commits) {
        List<LinkedCommit> later = commits.stream()
                .filter(commit -> edit.time() < Math.max(commit.authored(), commit.committed()) + Attribution.SECOND
                        && commit.files().contains(edit.path()))
                .toList();
        return later.stream()
                .filter(commit -> edit.time() < commit.authored() + Attribution.SECOND)
                .findFirst()
                .or(() -> later.reversed().stream().findFirst())
                .map(LinkedCommit::sha);
    }
}
