package rekal.engine.share;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CallCommits;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;

/**
 * The commits that a note's reader may know: those that are pushed, or that a text is about. A writer has read commits' messages
 * and lines, so its notes may tell of any that were left out, dropped or changed since.
 */
final class SharedCommits {
    private final Repository repository;
    private final CommitStories stories;
    private final Map<String, CommitStories.Family> families = new HashMap<>();

    /** Each of the {@code families} has some of its commits that are shared. One may be given twice. */
    SharedCommits(Repository repository, CommitStories stories, List<CommitStories.Family> families) {
        this.repository = repository;
        this.stories = stories;
        families.forEach(family -> this.families.merge(family.root().id(), family, SharedCommits::both));
    }

    private static CommitStories.Family both(CommitStories.Family one, CommitStories.Family other) {
        return new CommitStories.Family(
                one.members(),
                Stream.concat(one.commits().stream(), other.commits().stream())
                        .distinct()
                        .toList());
    }

    /**
     * The keys of those of some calls whose writer read more of any commit than the shared ones tell. A commit that git no longer has
     * cannot be compared, and so counts. A teammate's call has left already.
     */
    Set<UUID> exceededBy(Collection<CallSources> calls, Ledger ledger) {
        List<CallSources> own = calls.stream().filter(call -> !call.synced()).toList();
        Map<UUID, CallCommits> read = own.isEmpty()
                ? Map.of()
                : CallCommits.of(ledger, own.stream().map(CallSources::key).toList());
        Set<UUID> expired = own.isEmpty() ? Set.of() : new LedgerNotes(ledger).expiredSources();
        Set<UUID> exceeding = new HashSet<>();
        Map<CommitStories.Family, Map<UUID, Set<String>>> inDoubt = new HashMap<>();
        for (CallSources call : own) {
            CallCommits commits = read.get(call.key());
            CommitStories.Family family = families.get(call.sessionId());
            if (commits == null ? readExpiredTalk(call, expired) : family == null) {
                exceeding.add(call.key());
            } else if (commits != null && family != null) {
                Set<String> others = unshared(commits, family);
                if (!others.isEmpty()) {
                    inDoubt.computeIfAbsent(family, _ -> new HashMap<>()).put(call.key(), others);
                }
            }
        }
        Map<String, Patch> patches = patchesOf(inDoubt);
        inDoubt.forEach((family, doubted) -> {
            CommitContent shared = CommitContent.of(family.commits().stream()
                    .flatMap(commit -> Stream.ofNullable(patches.get(CallCommits.startOf(commit))))
                    .toList());
            Set<String> edited = stories.pathsEditedBy(family);
            doubted.forEach((call, commits) -> {
                if (!commits.stream().map(patches::get).allMatch(patch -> patch != null && shared.has(patch, edited))) {
                    exceeding.add(call);
                }
            });
        });
        return exceeding;
    }

    /** For a call on talk that led to no commit. Without the words, nobody can tell whether that talk bore on a shared one. */
    private static boolean readExpiredTalk(CallSources call, Set<UUID> expired) {
        return !Collections.disjoint(call.turns().keySet(), expired);
    }

    /** A call that was stored without its commits may have read any that its family had made by then. */
    private Set<String> unshared(CallCommits read, CommitStories.Family family) {
        Set<String> commits = new HashSet<>(read.commits());
        if (!read.complete()) {
            stories.madeBy(family, read.time()).forEach(commit -> commits.add(CallCommits.startOf(commit)));
        }
        family.commits().forEach(commit -> commits.remove(CallCommits.startOf(commit)));
        return commits;
    }

    /** Those of the commits in doubt and of their families' shared ones, by the start of each hash. */
    private Map<String, Patch> patchesOf(Map<CommitStories.Family, Map<UUID, Set<String>>> inDoubt) {
        List<String> commits = new ArrayList<>();
        inDoubt.forEach((family, doubted) -> {
            commits.addAll(family.commits());
            doubted.values().forEach(commits::addAll);
        });
        Map<String, Patch> patches = new HashMap<>();
        new History(repository)
                .patches(
                        repository.resolve(commits).values().stream().distinct().toList(),
                        patch -> patches.put(CallCommits.startOf(patch.sha()), patch));
        return patches;
    }
}
