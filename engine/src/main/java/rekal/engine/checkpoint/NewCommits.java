package rekal.engine.checkpoint;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;

/**
 * One look for the commits that the user has made since the last. Where a reflog says that git made a commit, that settles it. Any
 * other commit that a branch or a HEAD has moved to is left to {@link OwnCommits}.
 */
final class NewCommits {
    /** At most this many commits are queued at once. The turns of older ones go to the oldest that is queued. */
    private static final int MAX_COMMITS = 200;

    /** Where a commit was made. The ref is empty if HEAD was detached. */
    record Place(String ref, Path workTree) {}

    record Found(Place place, Instant time) {}

    private final Repository repository;
    private final RefNote note;
    private final Set<String> reported;
    private final Instant start = Instant.now();
    private final Map<String, String> stamps;
    private final Map<Path, Long> lastEntries = new HashMap<>();
    private final Set<String> tips = new HashSet<>();
    private final Set<String> known;
    private final Set<String> movers = new HashSet<>();
    private final Map<String, Place> reached = new LinkedHashMap<>();
    private final Map<String, Found> found = new LinkedHashMap<>();

    /** @param reported the commits that a hook saw HEAD move to, in a worktree that may be gone by now */
    NewCommits(Repository repository, RefNote note, Set<String> reported) {
        this.repository = repository;
        this.note = note;
        this.reported = reported;
        stamps = note.stamps();
        known = new HashSet<>(note.tips());
    }

    /** By commit. */
    Map<String, Found> find() {
        Map<String, String> branches = readBranches();
        repository.gitDirs().forEach(gitDir -> readHead(gitDir, branches));
        branches.forEach((ref, commit) -> {
            tips.add(commit);
            if (note.hasTips()) {
                reached.putIfAbsent(commit, new Place(ref, repository.root()));
            }
        });
        if (note.hasTips() && note.hasChanged(RefNote.KEPT_BY_JJ)) {
            OwnCommits.describedInJj(repository, repository.commonDir().resolve(RefNote.KEPT_BY_JJ))
                    .ifPresent(commit -> {
                        tips.add(commit);
                        reached.putIfAbsent(commit, new Place("", workTreeOf(repository.commonDir())));
                    });
        }
        reported.forEach(commit -> reached.putIfAbsent(commit, new Place("", repository.root())));
        if (!note.hasTips()) {
            // With nothing to compare with, only the newest commit is new.
            tips.stream().filter(tip -> !reached.containsKey(tip)).forEach(known::add);
        }
        reached.keySet().removeIf(commit -> known.contains(commit) || found.containsKey(commit));
        if (!reached.isEmpty()) {
            findOwn();
        }
        return found;
    }

    /** Call it once the commits are queued. */
    void remember() {
        List<String> unreported = found.keySet().stream()
                .filter(commit -> !reported.contains(commit))
                .toList();
        note.save(stamps, start, lastEntries, tips, unreported);
    }

    private Map<String, String> readBranches() {
        return repository.git().run("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads").lines().stream()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(
                        fields -> fields[0], fields -> fields[1], (first, _) -> first, LinkedHashMap::new));
    }

    private void readHead(Path gitDir, Map<String, String> branches) {
        Git git = repository.git().with("--git-dir=" + gitDir);
        Path workTree = workTreeOf(gitDir);
        String head = headOf(git, gitDir);
        String branch = head.startsWith("refs/") ? head : "";
        List<Reflog.Entry> entries = Reflog.read(git, "HEAD", MAX_COMMITS, branch);
        long last = note.lastEntry(gitDir);
        boolean isNew = true;
        for (Reflog.Entry entry : entries) {
            isNew &= entry.id() != last;
            Place place = new Place(entry.ref(), workTree);
            movers.add(entry.mover());
            if (!isNew || !(note.exists() || entry.equals(entries.getFirst()) || reported.contains(entry.commit()))) {
                known.add(entry.commit());
            } else if (entry.madeCommit()) {
                found.putIfAbsent(entry.commit(), new Found(place, entry.time()));
            } else {
                reached.put(entry.commit(), place);
            }
        }
        lastEntries.put(gitDir, entries.isEmpty() ? 0 : entries.getFirst().id());
        String commit = branches.getOrDefault(head, head);
        if (commit.matches("\\p{XDigit}{40,}")) {
            tips.add(commit);
            reached.putIfAbsent(commit, new Place(branch, workTree));
        }
    }

    /** The ref that HEAD names, or else its commit. Only a reftable needs git for that. */
    private static String headOf(Git git, Path gitDir) {
        String head = String.join("", Git.linesOf(gitDir.resolve("HEAD"))).replace("ref: ", "");
        if (!head.equals("refs/heads/.invalid")) {
            return head;
        }
        Git.Result branch = git.run("symbolic-ref", "--quiet", "HEAD");
        return (branch.succeeded() ? branch : git.run("rev-parse", "HEAD"))
                .output()
                .strip();
    }

    private void findOwn() {
        List<OwnCommits.Commit> own = new OwnCommits(repository, known, note.time(), movers).behind(reached.keySet());
        // A commit that no ref ever pointed at is given the branch and work tree of its child.
        Place place = reached.values().iterator().next();
        for (OwnCommits.Commit commit : own.subList(0, Math.min(own.size(), note.hasTips() ? MAX_COMMITS : 1))) {
            place = reached.getOrDefault(commit.sha(), place);
            found.putIfAbsent(commit.sha(), new Found(place, commit.time()));
        }
    }

    private Path workTreeOf(Path gitDir) {
        Path link = Git.linesOf(gitDir.resolve("gitdir")).stream()
                .findFirst()
                .map(gitDir::resolve)
                .orElse(gitDir);
        return link.endsWith(".git") ? requireNonNull(link.normalize().getParent()) : repository.root();
    }
}
