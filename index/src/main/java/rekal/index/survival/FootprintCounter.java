package rekal.index.survival;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.Attribution;
import rekal.index.link.CodeStatus;
import rekal.index.link.EditCatalog;
import rekal.index.link.FileLines;
import rekal.index.link.Footprint;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;

/** Sums up what became of whole sessions' code. */
record FootprintCounter(Repository repository, Viewpoint head, WorkingFiles workingFiles) {
    /** One family's work. */
    private record FamilyWork(int family, List<Survival.Part> parts, List<LinkedCommit> commits) {}

    List<Footprint> of(List<List<EditCatalog.Member>> groups) {
        List<List<Survival.Part>> parts = groups.stream()
                .map(group -> Survival.Part.allOf(head.links(), group))
                .toList();
        head.count(parts.stream().flatMap(List::stream).toList());
        List<Footprint> footprints = new ArrayList<>();
        for (int at = 0; at < groups.size(); at++) {
            EditCatalog.Member first = groups.get(at).getFirst();
            List<LinkedCommit> commits = head.links().commitsOf(first.family());
            footprints.add(new Footprint(
                    commits.stream()
                            .filter(commit -> first.number() == first.family() || hasPartIn(first, commit))
                            .map(commit -> new Footprint.Made(commit.sha(), Instant.ofEpochMilli(commit.authored())))
                            .toList(),
                    parts.get(at).isEmpty() ? null : code(new FamilyWork(first.family(), parts.get(at), commits))));
        }
        return footprints;
    }

    private static boolean hasPartIn(EditCatalog.Member subagent, LinkedCommit commit) {
        return commit.links().stream().anyMatch(link -> link.member() == subagent.number())
                || subagent.work().edits().stream()
                        .anyMatch(edit -> Attribution.isRecent(edit, commit.authored())
                                && commit.files().contains(edit.path()));
    }

    private @Nullable CodeStatus code(FamilyWork work) {
        Survival.LineCounts counts = work.parts().stream()
                .map(head.survival()::of)
                .reduce(Survival.LineCounts::plus)
                .orElseThrow();
        if (counts.alive() * 2 > counts.written()) {
            return new CodeStatus(CodeStatus.State.ALIVE, counts.written(), counts.alive());
        }
        // Any commit that is still to be read may have taken or reverted the work.
        return head.links().isComplete() ? new CodeStatus(state(work, counts), counts.written(), counts.alive()) : null;
    }

    private CodeStatus.State state(FamilyWork work, Survival.LineCounts counts) {
        int alive = counts.alive();
        ToDoubleFunction<Boolean> committed = atHead -> work.commits().stream()
                .filter(commit -> head.reaches(commit.sha()) == atHead)
                .mapToDouble(commit -> commit.of(work.family()).orElseThrow().lines())
                .sum();
        ToDoubleFunction<Boolean> undone = atHead -> head.links().undone().entrySet().stream()
                .filter(revert -> head.reaches(revert.getKey()) == atHead)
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
        if (work.commits().stream().noneMatch(commit -> head.reaches(commit.sha()))) {
            return CodeStatus.State.ABANDONED;
        }
        return alive > 0 ? CodeStatus.State.ALIVE : CodeStatus.State.REPLACED;
    }

    /** How many lines of uncommitted edits some worktree has and HEAD lacks. */
    private int uncommitted(FamilyWork work) {
        int lines = 0;
        for (Survival.Part part : work.parts()) {
            List<CodeChanges.Edit> fresh = part.edits().stream()
                    .filter(edit -> !Links.isSpent(edit, work.commits(), Long.MAX_VALUE))
                    .toList();
            Survival.LineCounts counts = head.survival().of(part);
            if (!fresh.isEmpty() && counts.alive() < counts.written()) {
                int most = 0;
                for (FileLines file : workingFiles.of(repository, part.homes().getFirst())) {
                    int ofFreshEdits = FileLines.surviving(fresh, List.of(file)).size();
                    int beyondHead =
                            FileLines.surviving(part.edits(), List.of(file)).size() - counts.alive();
                    most = Math.max(most, Math.min(ofFreshEdits, beyondHead));
                }
                lines += most;
            }
        }
        return lines;
    }
}
