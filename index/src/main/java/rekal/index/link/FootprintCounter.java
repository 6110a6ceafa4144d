package rekal.index.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.store.Store;

/** Works out what became of sessions' code, and remembers what it has read for the next time. Safe for many threads. */
public final class FootprintCounter {
    /** The commits that some tips reach and a HEAD does not. */
    private record Unmerged(String head, Set<String> tips, Set<String> commits) {}

    private record WorkingFile(String stamp, FileLines lines) {}

    private static final int REMEMBERED_FILES = 300;

    private static final int PARTS_AT_A_TIME = 200;

    private final Survival survival;
    private final RefWatch refs = new RefWatch();
    private final Map<Path, WorkingFile> workingFiles = new HashMap<>();
    private List<Path> workTrees = List.of();
    private Unmerged unmerged = new Unmerged("", Set.of(), Set.of());

    public FootprintCounter(Store store) {
        survival = new Survival(store);
    }

    /** The footprint of each group: a session and its subagents, or a subagent alone. */
    public synchronized List<Footprint> of(Repository repository, Links links, List<List<EditCatalog.Member>> groups) {
        List<List<Survival.Part>> parts =
                groups.stream().map(group -> partsOf(links, group)).toList();
        String head = count(repository, parts.stream().flatMap(List::stream).toList());
        List<Footprint> footprints = new ArrayList<>();
        for (int at = 0; at < groups.size(); at++) {
            EditCatalog.Member first = groups.get(at).getFirst();
            List<LinkedCommit> commits = links.commitsOf(first.family());
            footprints.add(new Footprint(
                    commits.stream()
                            .filter(commit -> first.number() == first.family() || hasPartIn(first, commit))
                            .map(commit -> new Footprint.Made(commit.sha(), Instant.ofEpochMilli(commit.authored())))
                            .toList(),
                    parts.get(at).isEmpty()
                            ? null
                            : code(new FamilyWork(repository, links, head, first.family(), parts.get(at), commits))));
        }
        return footprints;
    }

    private static boolean hasPartIn(EditCatalog.Member subagent, LinkedCommit commit) {
        return commit.links().stream().anyMatch(link -> link.member() == subagent.number())
                || subagent.work().edits().stream()
                        .anyMatch(edit -> Attribution.isRecent(edit, commit.authored())
                                && commit.files().contains(edit.path()));
    }

    /** Counts for all sessions now, and saves the counts, so that no search has to. */
    public void prepare(Repository repository, Links links, EditCatalog catalog) {
        List<Survival.Part> parts =
                catalog.members().stream().collect(Collectors.groupingBy(EditCatalog.Member::family)).values().stream()
                        .flatMap(group -> partsOf(links, group).stream())
                        .toList();
        List<Survival.Part> open;
        synchronized (this) {
            // Counting any part first drops the counts that a move of HEAD has outdated.
            count(repository, parts.stream().limit(1).toList());
            open = survival.uncounted(parts);
        }
        for (int done = 0; done < open.size(); done += PARTS_AT_A_TIME) {
            // The lock is released after each batch, so that a search need not wait for all.
            synchronized (this) {
                count(repository, open.subList(done, Math.min(open.size(), done + PARTS_AT_A_TIME)));
            }
        }
        synchronized (this) {
            survival.retain(parts);
            survival.save();
        }
    }

    /** Counts the surviving lines of some parts, and returns the HEAD at which it did. */
    private String count(Repository repository, List<Survival.Part> parts) {
        if (parts.isEmpty()) {
            return "";
        }
        String head = repository.headCommit().orElse("");
        survival.count(new History(repository), head, parts);
        return head;
    }

    private static List<Survival.Part> partsOf(Links links, List<EditCatalog.Member> group) {
        long key = group.stream().mapToLong(EditCatalog.Member::key).sum();
        Map<String, List<CodeChanges.Edit>> byPath = group.stream()
                .sorted(Comparator.comparingInt(EditCatalog.Member::number))
                .flatMap(member -> member.work().edits().stream())
                .filter(edit -> edit.lines().length > 0 && edit.isInRepository())
                .collect(Collectors.groupingBy(CodeChanges.Edit::path));
        return byPath.entrySet().stream()
                .map(file -> Survival.Part.of(key, file.getValue(), links.homesOf(file.getKey())))
                .toList();
    }

    /** One family's work, as one caller sees it. */
    private record FamilyWork(
            Repository repository,
            Links links,
            String head,
            int family,
            List<Survival.Part> parts,
            List<LinkedCommit> commits) {}

    private @Nullable CodeStatus code(FamilyWork work) {
        Survival.LineCounts counts = work.parts().stream()
                .map(survival::of)
                .reduce(Survival.LineCounts::plus)
                .orElseThrow();
        if (counts.alive() * 2 > counts.written()) {
            return new CodeStatus(CodeStatus.State.ALIVE, counts.written(), counts.alive());
        }
        // Any commit that is still to be read may have taken or reverted the work.
        return work.links().isComplete() ? new CodeStatus(state(work, counts), counts.written(), counts.alive()) : null;
    }

    private CodeStatus.State state(FamilyWork work, Survival.LineCounts counts) {
        int alive = counts.alive();
        Set<String> others = work.commits().isEmpty() ? Set.of() : unmergedCommits(work);
        ToDoubleFunction<Boolean> committed = atHead -> work.commits().stream()
                .filter(commit -> others.contains(commit.sha()) != atHead)
                .mapToDouble(commit -> commit.of(work.family()).orElseThrow().lines())
                .sum();
        ToDoubleFunction<Boolean> undone = atHead -> work.links().undone().entrySet().stream()
                .filter(revert -> others.contains(revert.getKey()) != atHead)
                .mapToDouble(revert -> revert.getValue().getOrDefault(work.family(), 0f))
                .sum();
        double landed = committed.applyAsDouble(true);
        double waiting = committed.applyAsDouble(false);
        boolean revertedOnBranch = waiting > 0 && undone.applyAsDouble(false) * 2 > waiting;
        // After a squash both HEAD and the old branch have the work.
        if ((waiting > 2 * landed && !revertedOnBranch) || uncommitted(work) > alive) {
            return CodeStatus.State.IN_PROGRESS;
        }
        if (alive * 2 < counts.written() && (landed > 0 ? undone.applyAsDouble(true) * 2 > landed : revertedOnBranch)) {
            return CodeStatus.State.REVERTED;
        }
        boolean onHead = work.commits().stream().anyMatch(commit -> !others.contains(commit.sha()));
        if (!onHead) {
            return CodeStatus.State.ABANDONED;
        }
        return alive > 0 ? CodeStatus.State.ALIVE : CodeStatus.State.REPLACED;
    }

    private Set<String> unmergedCommits(FamilyWork work) {
        if (!unmerged.head().equals(work.head())
                || !unmerged.tips().equals(work.links().tips())) {
            long since = work.links().commits().values().stream()
                    .mapToLong(LinkedCommit::authored)
                    .min()
                    .orElse(0);
            List<String> head = work.head().isEmpty() ? List.of() : List.of(work.head());
            Set<String> commits = new HashSet<>();
            new History(work.repository())
                    .walk(work.links().tips(), head, since)
                    .ifPresent(nodes -> nodes.forEach(node -> commits.add(node.sha())));
            unmerged = new Unmerged(work.head(), work.links().tips(), commits);
        }
        return unmerged.commits();
    }

    /** How many lines of uncommitted edits some worktree has and HEAD lacks. */
    private int uncommitted(FamilyWork work) {
        int lines = 0;
        for (Survival.Part part : work.parts()) {
            List<CodeChanges.Edit> fresh = part.edits().stream()
                    .filter(edit -> !Links.isSpent(edit, work.commits(), Long.MAX_VALUE))
                    .toList();
            Survival.LineCounts counts = survival.of(part);
            if (!fresh.isEmpty() && counts.alive() < counts.written()) {
                if (refs.hasChanged(work.repository())) {
                    workTrees = work.repository().workTrees();
                }
                int most = 0;
                for (Path root : workTrees) {
                    List<FileLines> files = List.of(linesOf(root, part.homes().getFirst()));
                    int ofFreshEdits = FileLines.surviving(fresh, files).size();
                    int beyondHead = FileLines.surviving(part.edits(), files).size() - counts.alive();
                    most = Math.max(most, Math.min(ofFreshEdits, beyondHead));
                }
                lines += most;
            }
        }
        return lines;
    }

    private FileLines linesOf(Path root, String path) {
        try {
            Path file = root.resolve(path);
            if (!Files.isRegularFile(file) || Files.size(file) > History.MAX_FILE_BYTES) {
                return new FileLines(path, "");
            }
            String stamp = Store.stamp(file);
            WorkingFile known = workingFiles.get(file);
            if (known == null || !known.stamp().equals(stamp)) {
                if (workingFiles.size() >= REMEMBERED_FILES) {
                    workingFiles.clear();
                }
                known = new WorkingFile(stamp, new FileLines(path, new String(Files.readAllBytes(file), UTF_8)));
                workingFiles.put(file, known);
            }
            return known.lines();
        } catch (IOException | InvalidPathException _) {
            return new FileLines(path, "");
        }
    }
}
