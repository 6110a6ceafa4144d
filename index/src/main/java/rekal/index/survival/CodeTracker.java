package rekal.index.survival;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;
import rekal.capture.store.Store;
import rekal.index.link.EditCatalog;
import rekal.index.link.FileLines;
import rekal.index.link.Footprint;
import rekal.index.link.Links;

/**
 * Works out what became of sessions' code, and remembers what it has read for the next time. When HEAD moves, only the files that
 * changed are read again. Safe for many threads.
 */
public final class CodeTracker {
    private static final int AT_A_TIME = 200;
    private static final int REMEMBERED_SUBJECTS = 5000;

    private final Survival atHead;
    private final Survival inThePast = new Survival(null);
    private final LandedLines landed;
    private final WorkingFiles workingFiles = new WorkingFiles();
    private final RefWatch refs = new RefWatch();
    private final Map<String, Boolean> inThisClone = new HashMap<>();
    private final Map<String, String> subjects = new HashMap<>();
    private @Nullable Viewpoint present;
    private @Nullable Viewpoint past;

    public CodeTracker(Store store) {
        atHead = new Survival(store);
        landed = new LandedLines(store);
    }

    /** The footprint of each group: a session and its subagents, or a subagent alone. */
    public synchronized List<Footprint> footprints(
            Repository repository, Links links, List<List<EditCatalog.Member>> groups) {
        return new FootprintCounter(repository, fromHead(repository, links), workingFiles).of(groups);
    }

    /**
     * The edits of each family, with the fate of their lines.
     *
     * @param commit the one that they are seen from; null for the caller's HEAD
     */
    public synchronized List<List<TracedEdit>> trace(
            Repository repository, Links links, @Nullable String commit, List<List<EditCatalog.Member>> families) {
        return (commit == null ? fromHead(repository, links) : from(commit, repository, links)).trace(families, landed);
    }

    /** How many of an edit's lines some worktree has, whether or not they are committed. */
    public synchronized int linesInAWorkTree(Repository repository, CodeChanges.Edit edit) {
        return workingFiles.of(repository, edit.path()).stream()
                .mapToInt(file ->
                        FileLines.surviving(List.of(edit), List.of(file)).size())
                .max()
                .orElse(0);
    }

    /** Whether this clone has the session's branch and commits, so that it would have the session's code if that had been kept. */
    public synchronized boolean isInThisClone(Repository repository, StoredSession session, CodeChanges work) {
        if (refs.hasChanged(repository)) {
            inThisClone.clear();
        }
        return inThisClone.computeIfAbsent(
                session.id() + " " + session.endedAt(), _ -> new CloneCheck(repository).hasAllOf(session, work));
    }

    /** Empty if git lacks the commit. No file keeps a subject, since it may hold a secret. */
    public synchronized String subjectOf(Repository repository, String commit) {
        if (subjects.size() > REMEMBERED_SUBJECTS) {
            subjects.clear();
        }
        return subjects.computeIfAbsent(
                commit, _ -> repository.subjects(List.of(commit)).getOrDefault(commit, ""));
    }

    /** Reads for all sessions now, and saves what it found, so that no search has to. */
    public void prepare(Repository repository, Links links, EditCatalog catalog) {
        Map<Integer, List<EditCatalog.Member>> families = catalog.members().stream()
                .sorted(Comparator.comparing(member -> member.number() != member.family()))
                .collect(Collectors.groupingBy(EditCatalog.Member::family));
        countLines(
                repository,
                links,
                families.values().stream()
                        .flatMap(family -> Survival.Part.allOf(links, family).stream())
                        .toList());
        List<LandedLines.Wanted> all = links.commits().values().stream()
                .flatMap(commit -> commit.links().stream()
                        .flatMap(link -> Stream.ofNullable(families.get(link.family())))
                        .map(family -> new LandedLines.Wanted(family, commit)))
                .toList();
        landed.retain(all).stream()
                .gather(Gatherers.windowFixed(AT_A_TIME))
                .forEach(batch -> landed.of(new History(repository), batch));
    }

    private void countLines(Repository repository, Links links, List<Survival.Part> parts) {
        List<Survival.Part> open;
        synchronized (this) {
            // Counting any part first drops the counts that a move of HEAD has outdated.
            fromHead(repository, links).count(parts.stream().limit(1).toList());
            open = atHead.uncounted(parts);
        }
        for (int done = 0; done < open.size(); done += AT_A_TIME) {
            // The lock is released after each batch, so that a search need not wait for all.
            synchronized (this) {
                fromHead(repository, links).count(open.subList(done, Math.min(open.size(), done + AT_A_TIME)));
            }
        }
        synchronized (this) {
            atHead.retain(parts);
            atHead.save();
        }
    }

    private Viewpoint fromHead(Repository repository, Links links) {
        String head = repository.headCommit().orElse("");
        if (present == null || !present.isOf(links, head)) {
            // Links that are behind HEAD lack what its lines grew from, so what is counted with them must not be kept.
            boolean isLinked = head.isEmpty() || links.tips().contains(head);
            present = new Viewpoint(repository, links, head, true, isLinked ? atHead : new Survival(null));
        }
        return present.askedBy(repository);
    }

    private Viewpoint from(String commit, Repository repository, Links links) {
        if (past == null || !past.isOf(links, commit)) {
            past = new Viewpoint(repository, links, commit, false, inThePast);
        }
        return past.askedBy(repository);
    }
}
