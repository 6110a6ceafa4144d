package rekal.index.link;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.store.Store;

/**
 * The links of one state of the ledger and of the refs. Only {@link Linker} changes one, before it hands it out.
 *
 * @param version that of the {@link EditCatalog} it was made from
 * @param view the {@link HistoryView#stamp} under which the commits were read
 * @param seen for each session, what of its work has been taken into account
 * @param commits by hash, the commits with a link that some tip reaches
 * @param undone by the hash of a revert, the weight of each family's lines that it removed, less those that it restored
 * @param moves by path, the files to which some of its lines have gone
 * @param changes by hash, the commits that removed, rewrote or restored written lines
 */
public record Links(
        String version,
        SortedSet<String> tips,
        String view,
        PartialCommits partial,
        LinkBacklog backlog,
        List<SeenWork> seen,
        Map<String, LinkedCommit> commits,
        Map<String, Map<Integer, Float>> undone,
        Map<String, Set<String>> moves,
        Map<String, LineChanges> changes) {
    /** How many edits and commit commands a session had when the links were made. */
    record SeenWork(long key, int family, int edits, int commands) {
        static SeenWork of(EditCatalog.Member member) {
            return new SeenWork(
                    member.key(),
                    member.family(),
                    member.work().edits().size(),
                    member.work().commands().size());
        }
    }

    /**
     * The commits that were read without their lines, because a partial clone lacked their files.
     *
     * @param packs changes when the clone fetches something
     */
    record PartialCommits(Set<String> commits, String packs) {
        static String packsOf(History history) {
            return Store.stamp(history.repository().commonDir().resolve("objects/pack"));
        }

        boolean mayHaveArrived(History history) {
            return !commits.isEmpty() && !packs.equals(packsOf(history));
        }
    }

    /** The most files through which moved lines are followed. */
    private static final int MAX_HOMES = 16;

    public static Links none() {
        return new Links(
                "",
                new TreeSet<>(),
                "",
                new PartialCommits(Set.of(), ""),
                LinkBacklog.UNLISTED,
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of());
    }

    /** Whether every commit has been read, and its links are final. */
    public boolean isComplete() {
        return backlog.total() >= 0 && !backlog.hasCommits();
    }

    /** Whether these links were derived from {@code others} without reading or dropping any commit. */
    @SuppressWarnings("ReferenceEquality")
    public boolean hasTheCommitsOf(Links others) {
        return commits == others.commits;
    }

    Links with(LinkBacklog left) {
        return new Links(version, tips, view, partial, left, seen, commits, undone, moves, changes);
    }

    /** The same commits, marked as current for a catalog and some tips. */
    Links updatedTo(EditCatalog catalog, SortedSet<String> newTips, String newView, String packs) {
        List<SeenWork> all = catalog.members().stream().map(SeenWork::of).toList();
        PartialCommits checked = new PartialCommits(partial.commits(), packs);
        return new Links(catalog.version(), newTips, newView, checked, backlog, all, commits, undone, moves, changes);
    }

    /** A copy whose collections may be changed, without all that is known of some commits. */
    Links mutableCopyWithout(Set<String> dropped) {
        Links copy = new Links(
                version,
                tips,
                view,
                new PartialCommits(new HashSet<>(partial.commits()), partial.packs()),
                backlog,
                seen,
                new LinkedHashMap<>(commits),
                new HashMap<>(undone),
                new HashMap<>(moves),
                new LinkedHashMap<>(changes));
        copy.partial.commits().removeAll(dropped);
        copy.commits.keySet().removeAll(dropped);
        copy.undone.keySet().removeAll(dropped);
        copy.changes.keySet().removeAll(dropped);
        return copy;
    }

    /** Whether git still shows the commits as it did when they were read. */
    public boolean agreesWith(History history) {
        return view.equals(new HistoryView(history.repository()).stamp()) && !partial.mayHaveArrived(history);
    }

    /**
     * The commits that the linker has not read, among some and their past, oldest first. Empty if git no longer has one of those given.
     * It leaves out those that it has read and found no session for, since reading their diffs again is slow.
     */
    public Optional<List<String>> unexamined(Collection<String> some, History history) {
        return history.walk(unlinked(some), tips, 0)
                .map(nodes -> nodes.stream().map(History.Node::sha).toList());
    }

    /** Those of some commits that have no link here. */
    public List<String> unlinked(Collection<String> some) {
        return some.stream().filter(sha -> !commits.containsKey(sha)).toList();
    }

    /** A family's commits, oldest first. */
    public List<LinkedCommit> commitsOf(int family) {
        return commits.values().stream()
                .filter(commit -> commit.of(family).isPresent())
                .sorted(Comparator.comparingLong(LinkedCommit::authored))
                .toList();
    }

    /** A file, followed by all files to which its lines may have moved. */
    public List<String> homesOf(String path) {
        List<String> homes = new ArrayList<>(List.of(path));
        for (int at = 0; at < homes.size(); at++) {
            for (String next : moves.getOrDefault(homes.get(at), Set.of())) {
                if (homes.size() < MAX_HOMES && !homes.contains(next)) {
                    homes.add(next);
                }
            }
        }
        return homes;
    }

    /** Whether one of a family's commits, made by the given time, has changed the file since the edit. */
    public static boolean isSpent(CodeChanges.Edit edit, List<LinkedCommit> familyCommits, long by) {
        return familyCommits.stream()
                .anyMatch(commit -> commit.authored() <= by
                        && edit.time() < commit.authored() + Attribution.SECOND
                        && commit.files().contains(edit.path()));
    }
}
