package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apiguardian.api.API;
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
 */
@API(status = INTERNAL)
public record Links(
        String version,
        SortedSet<String> tips,
        String view,
        Lacking lacking,
        List<Seen> seen,
        Map<String, LinkedCommit> commits,
        Map<String, Map<Integer, Float>> undone,
        Map<String, Set<String>> moves,
        LinkBacklog backlog) {
    /** So many edits and commands of a session in a family. */
    record Seen(long key, int family, int edits, int commands) {
        static Seen of(EditCatalog.Member member) {
            return new Seen(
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
    record Lacking(Set<String> commits, String packs) {
        static String packsOf(History history) {
            return Store.stamp(history.repository().commonDir().resolve("objects/pack"));
        }

        boolean mayHaveArrived(History history) {
            return !commits.isEmpty() && !packs.equals(packsOf(history));
        }

        Lacking without(Set<String> others) {
            Set<String> left = new HashSet<>(commits);
            left.removeAll(others);
            return new Lacking(left, packs);
        }
    }

    /** Lines that are moved again and again are followed through so many files. */
    private static final int MAX_HOMES = 16;

    public static Links none() {
        return new Links(
                "",
                new TreeSet<>(),
                "",
                new Lacking(Set.of(), ""),
                List.of(),
                new LinkedHashMap<>(),
                new HashMap<>(),
                new HashMap<>(),
                LinkBacklog.UNLISTED);
    }

    /** Whether every commit has been read, and its links are final. */
    public boolean isComplete() {
        return backlog.total() >= 0 && !backlog.hasCommits();
    }

    static List<Seen> seenIn(EditCatalog catalog) {
        return catalog.members().stream().map(Seen::of).toList();
    }

    /** Whether these were made from some others without reading or dropping a commit. */
    @SuppressWarnings("ReferenceEquality")
    public boolean hasTheCommitsOf(Links others) {
        return commits == others.commits;
    }

    Links with(LinkBacklog left) {
        return new Links(version, tips, view, lacking, seen, commits, undone, moves, left);
    }

    Links under(String newView, String packs) {
        return new Links(
                version, tips, newView, new Lacking(lacking.commits(), packs), seen, commits, undone, moves, backlog);
    }

    /** Whether git still shows the commits as it did when they were read. */
    public boolean agreesWith(History history) {
        return view.equals(new HistoryView(history.repository()).stamp()) && !lacking.mayHaveArrived(history);
    }

    /** A family's commits, oldest first. */
    public List<LinkedCommit> commitsOf(int family) {
        return commits.values().stream()
                .filter(commit -> commit.of(family).isPresent())
                .sorted(Comparator.comparingLong(LinkedCommit::authored))
                .toList();
    }

    /** A file, and those to which its lines may have gone. */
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
