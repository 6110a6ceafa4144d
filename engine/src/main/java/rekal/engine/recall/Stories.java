package rekal.engine.recall;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Linker;
import rekal.index.link.Links;
import rekal.index.link.Works;
import rekal.search.why.Deeds;
import rekal.search.why.Reasoning;

/** Tells which turns led to which commits, for one state of the links. */
public final class Stories {
    /**
     * A session with its subagents, and those of its commits that are asked about.
     *
     * @param members the session first
     */
    public record Family(List<StoredSession> members, List<String> commits) {
        public StoredSession root() {
            return members.getFirst();
        }
    }

    /** {@code told} has the stretches of the session that led to the commits. */
    public record Story(Reasoning reasoning, BitSet told, Deeds deeds) {
        /** Whether one of the session's own turns is part of it. A summary retells all that came before it, so that must be too. */
        public boolean tells(int turn, boolean isSummary) {
            return told.get(turn) && (!isSummary || (told.nextClearBit(0) > turn && !deeds.anotherPrecedes(turn)));
        }

        /** Whether a call that the session itself made after a turn is part of it. */
        public boolean tellsCall(int turn, long millis) {
            return told.get(turn) && !deeds.isForAnother(reasoning.family(), turn, millis);
        }

        /** Whether something that a subagent said or did at a time is part of it. */
        public boolean covers(StoredSession subagent, long millis) {
            int started = reasoning.turnAt(subagent.startedAt().toEpochMilli());
            int turn = reasoning.turnAt(millis);
            return Math.min(started, turn) >= 0
                    && told.get(started)
                    && told.get(turn)
                    && !deeds.isForAnother(subagent.number(), turn, millis);
        }
    }

    private final Repository repository;
    private final IndexAccess index;
    private final History history;
    private final Links links;
    private final Works works;
    private final Set<String> examined = new HashSet<>();
    private final Map<String, LinkedCommit> known;

    public Stories(Repository repository, IndexAccess index, Linking linking, Progress progress) {
        this.repository = repository;
        this.index = index;
        history = new History(repository);
        Freshness.awaitIndex(repository, progress);
        links = linking.complete(repository, progress).links();
        works = linking.works(repository);
        known = new LinkedHashMap<>(links.commits());
    }

    /** The commits with a session that some tips reach. */
    public List<String> reachedFrom(Collection<String> tips) {
        return links.commits().values().stream()
                .map(commit -> Math.min(commit.authored(), commit.committed()))
                .min(Long::compare)
                .flatMap(since -> history.walk(tips, List.of(), since))
                .orElse(List.of())
                .stream()
                .map(History.Node::sha)
                .filter(links.commits()::containsKey)
                .toList();
    }

    /** The commits that a revision or a range names, oldest first. */
    public List<String> named(String target) {
        return Optional.ofNullable(repository.resolve(List.of(target)).get(target))
                .map(history::withMerged)
                .or(() -> target.contains("..") ? history.range(target) : Optional.empty())
                .orElse(List.of());
    }

    /** Those that made some commits, in the order of their first. */
    public List<Family> familiesOf(List<String> commits) {
        Map<Integer, List<String>> made = new LinkedHashMap<>();
        Linker.linksOf(history, works, links, commits)
                .forEach(commit -> commit.links()
                        .forEach(link -> made.computeIfAbsent(link.family(), _ -> new ArrayList<>())
                                .add(commit.sha())));
        return index.read(repository, Progress.NONE, (snapshot, _) -> {
            List<Family> families = new ArrayList<>();
            for (Map.Entry<Integer, List<String>> family : made.entrySet()) {
                List<StoredSession> members = new ArrayList<>();
                for (int number : snapshot.families().group(family.getKey())) {
                    members.add(snapshot.session(number));
                }
                families.add(new Family(members, family.getValue()));
            }
            return families;
        });
    }

    public Story of(Family family, Ledger ledger) {
        StoredSession root = family.root();
        // A commit that no branch has any more, such as a dropped experiment, still ends a stretch of the session.
        List<String> capturedAt = ledger.select(
                "SELECT DISTINCT git_sha FROM checkpoints WHERE id IN (SELECT checkpoint_id FROM checkpoint_sessions WHERE session_id IN "
                        + Ledger.among(
                                family.members().stream().map(StoredSession::id).toList()) + ")",
                row -> row.text(1));
        Set<String> existing = repository.resolve(capturedAt).keySet();
        List<Integer> lost = ledger.select(
                "SELECT last_turn FROM checkpoint_sessions JOIN checkpoints ON id = checkpoint_id WHERE session_id = ? AND last_turn IS NOT NULL AND git_sha NOT IN "
                        + Ledger.LIST,
                row -> row.integer(1),
                root.id(),
                Ledger.list(existing));
        List<String> candidates = Stream.of(
                        family.commits(), history.leftBehind(root.startedAt()), List.copyOf(existing))
                .flatMap(List::stream)
                .distinct()
                .toList();
        Linker.linksOf(
                        history,
                        works,
                        links,
                        candidates.stream().filter(examined::add).toList())
                .forEach(commit -> known.put(commit.sha(), commit));
        Reasoning reasoning = new Reasoning(
                history,
                works,
                root.number(),
                new Sessions(ledger).turns(Map.of(root.id(), 0)).getOrDefault(root.id(), List.of()));
        Reasoning.Behind behind = reasoning.behind(known.values(), Set.copyOf(family.commits()), lost);
        return new Story(reasoning, behind.turns(), behind.deeds());
    }
}
