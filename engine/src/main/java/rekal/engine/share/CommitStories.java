package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.AsyncTask;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.Checkpoint;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.engine.core.ReadView;
import rekal.index.link.EditCatalog;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Linker;
import rekal.index.link.Links;

/** Tells which turns led to which commits, for one state of the links. */
final class CommitStories {
    /**
     * A session with its subagents, and those of its commits that are asked about.
     *
     * @param members the session first
     */
    record Family(List<StoredSession> members, List<String> commits) {
        StoredSession root() {
            return members.getFirst();
        }

        List<String> ids() {
            return members.stream().map(StoredSession::id).toList();
        }
    }

    /**
     * What led to a family's commits.
     *
     * @param told the indexes of the session's turns that did
     * @param subjects those of the commits
     * @param words the commits' messages and paths, and some of their lines
     * @param lost the last turns before those of the session's commits that git no longer has
     */
    record Story(
            Family family,
            TurnsBehindCommits session,
            BitSet told,
            WorkTimeline timeline,
            Set<String> subjects,
            String words,
            List<Integer> lost) {
        /** What led to one of its commits. */
        Story of(String commit) {
            return session.story(new Family(family.members(), List.of(commit)), lost);
        }

        /** With the talk that led to no commit at all. */
        Story withTheRest() {
            return new Story(family, session, session.withTheRest(this), timeline, subjects, words, lost);
        }

        /** Whether one of the session's own turns is part of it. A summary retells all that came before it, so that must be too. */
        boolean tells(int turn, boolean isSummary) {
            return told.get(turn) && (!isSummary || (told.nextClearBit(0) > turn && !timeline.anotherPrecedes(turn)));
        }

        /** Whether a call that the session itself made after a turn is part of it. */
        boolean tellsCall(int turn, long millis) {
            return told.get(turn) && !timeline.isForAnother(session.family(), turn, millis);
        }

        /** The session's last turn before a subagent started, or -1. */
        int startOf(StoredSession subagent) {
            return session.turnAt(subagent.startedAt().toEpochMilli());
        }

        /** Whether something that a subagent said or did at a time is part of it. */
        boolean covers(StoredSession subagent, long millis) {
            int started = startOf(subagent);
            int turn = session.turnAt(millis);
            return Math.min(started, turn) >= 0
                    && told.get(started)
                    && told.get(turn)
                    && !timeline.isForAnother(subagent.number(), turn, millis);
        }
    }

    private final Repository repository;
    private final ReadView view;
    private final History history;
    private final Links links;
    private final EditCatalog catalog;
    private final Set<String> examined = new HashSet<>();
    private final Map<String, LinkedCommit> known;

    /** Captures first, so that the last exchange is whole. */
    CommitStories(ReadView view) {
        view.captureNewTurns("watch");
        this.view = view;
        repository = view.repository();
        history = new History(repository);
        links = view.allLinks().links();
        catalog = view.catalog();
        known = new LinkedHashMap<>(links.commits());
    }

    /** The commits with a session that some tips reach. */
    List<String> reachedFrom(Collection<String> tips) {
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

    /** The commits that a revision or a range names, oldest first. Empty if it is neither. */
    Optional<List<String>> named(String target) {
        return new Revisions(repository)
                .commit(target)
                .map(history::withMerged)
                .or(() -> target.contains("..") ? history.range(target) : Optional.empty());
    }

    /** Those that made some commits, in the order of their first, and then the families of some further sessions. */
    List<Family> familiesOf(List<String> commits, Set<String> sessions) {
        Map<Integer, List<String>> made = new LinkedHashMap<>();
        Linker.linksOf(history, catalog, links, withoutThoseKnownToHaveNoLink(commits))
                .forEach(commit -> commit.links()
                        .forEach(link -> made.computeIfAbsent(link.family(), _ -> new ArrayList<>())
                                .add(commit.sha())));
        return view.index((snapshot, _) -> {
            for (int number = 0;
                    !sessions.isEmpty() && number < snapshot.families().size();
                    number++) {
                if (sessions.contains(snapshot.session(number).id())) {
                    made.putIfAbsent(snapshot.families().root(number), List.of());
                }
            }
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

    /** Drops the commits that the linker has examined and found no session for. */
    private List<String> withoutThoseKnownToHaveNoLink(List<String> commits) {
        if (links.unlinked(commits).size() < 2) {
            return commits;
        }
        Set<String> unexamined = Set.copyOf(links.unexamined(commits, history).orElse(commits));
        return commits.stream()
                .filter(sha -> links.commits().containsKey(sha) || unexamined.contains(sha))
                .toList();
    }

    /** The commits that a family had made by a time, also those that only a reflog still has. */
    List<String> madeBy(Family family, Instant time) {
        examine(history.leftBehind(family.root().startedAt()));
        return known.values().stream()
                .filter(commit -> commit.committed() <= time.toEpochMilli())
                .filter(commit -> commit.links().stream()
                        .anyMatch(link -> link.family() == family.root().number()))
                .map(LinkedCommit::sha)
                .toList();
    }

    Set<String> pathsEditedBy(Family family) {
        return catalog.members().stream()
                .filter(member -> member.family() == family.root().number())
                .flatMap(member -> member.work().edits().stream())
                .map(CodeChanges.Edit::path)
                .collect(Collectors.toSet());
    }

    private void examine(List<String> commits) {
        Linker.linksOf(
                        history,
                        catalog,
                        links,
                        commits.stream().filter(examined::add).toList())
                .forEach(commit -> known.put(commit.sha(), commit));
    }

    Story of(Family family, Ledger ledger) {
        return start(List.of(family), ledger).result().getFirst();
    }

    /** Several at once, with as few runs of git as for one. The ledger is read before this returns, so the caller may use it meanwhile. */
    AsyncTask<List<Story>> start(List<Family> families, Ledger ledger) {
        List<Checkpoint.Captured> captures = Checkpoint.capturesOf(
                ledger,
                families.stream().flatMap(family -> family.ids().stream()).toList());
        Map<String, List<StoredTurn>> turns = new Sessions(ledger)
                .turns(families.stream()
                        .collect(Collectors.toMap(family -> family.root().id(), _ -> 0, (same, _) -> same)));
        return AsyncTask.start(() -> of(families, captures, turns));
    }

    private List<Story> of(
            List<Family> families, List<Checkpoint.Captured> captures, Map<String, List<StoredTurn>> turns) {
        // A commit that no branch has any more, such as a dropped experiment, still ends a stretch of the session.
        Set<String> existing = repository
                .resolve(captures.stream()
                        .map(Checkpoint.Captured::commit)
                        .distinct()
                        .toList())
                .keySet();
        Instant start = families.stream()
                .map(family -> family.root().startedAt())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        examine(Stream.of(
                        families.stream()
                                .flatMap(family -> family.commits().stream())
                                .toList(),
                        history.leftBehind(start),
                        List.copyOf(existing))
                .flatMap(List::stream)
                .toList());

        Map<Integer, TurnsBehindCommits> sessions = new LinkedHashMap<>();
        families.forEach(family -> sessions.put(
                family.root().number(),
                new TurnsBehindCommits(
                        history,
                        catalog,
                        family.root().number(),
                        turns.getOrDefault(family.root().id(), List.of()))));
        history.patches(
                known.values().stream()
                        .filter(commit -> commit.links().stream()
                                .map(LinkedCommit.Link::family)
                                .anyMatch(sessions::containsKey))
                        .map(LinkedCommit::sha)
                        .toList(),
                patch -> requireNonNull(known.get(patch.sha())).links().stream()
                        .filter(link -> sessions.containsKey(link.family()))
                        .forEach(link ->
                                requireNonNull(sessions.get(link.family())).add(patch, link)));
        List<Story> stories = new ArrayList<>();
        for (Family family : families) {
            List<Integer> lost = captures.stream()
                    .filter(capture -> capture.sessionId().equals(family.root().id()))
                    .filter(capture -> !existing.contains(capture.commit()))
                    .flatMap(capture -> Stream.ofNullable(capture.lastTurn()))
                    .toList();
            stories.add(requireNonNull(sessions.get(family.root().number())).story(family, lost));
        }
        return stories;
    }
}
