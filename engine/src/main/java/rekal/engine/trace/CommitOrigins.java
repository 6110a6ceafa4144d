package rekal.engine.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.git.History;
import rekal.capture.git.Patch;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Linker;
import rekal.index.link.Links;

/** Finds the sessions behind commits. */
public record CommitOrigins(History history, EditCatalog catalog, Links links) {
    /** A contribution for each link of each commit. */
    public List<Contribution> of(List<String> commits) {
        return Linker.linksOf(history, catalog, links, commits).stream()
                .flatMap(commit -> commit.links().stream()
                        .map(link -> new Contribution(link, List.of(commit.sha()), List.of(), null)))
                .toList();
    }

    /** Accepts the edits of a family that went into some of its commits. */
    public Predicate<CodeChanges.Edit> editsIn(Contribution contribution) {
        List<LinkedCommit> all = links.commitsOf(contribution.link().family());
        return edit -> all.stream()
                .filter(commit -> Links.isSpent(edit, List.of(commit), Long.MAX_VALUE))
                .limit(1)
                .anyMatch(commit -> contribution.commits().contains(commit.sha()));
    }

    /** The family that last edited one of a commit's files, if that was shortly before. It had committed those edits already. */
    public List<Contribution> near(String commit) {
        List<Contribution> found = new ArrayList<>();
        history.patches(
                List.of(commit),
                patch -> Attribution.nearest(
                                catalog
                                        .editsOf(patch.files().stream()
                                                .map(Patch.FilePatch::oldPath)
                                                .collect(Collectors.toSet()))
                                        .values()
                                        .stream()
                                        .flatMap(List::stream)
                                        .filter(authored -> !patch.isByBot()
                                                && Attribution.isRecent(authored.edit(), patch.authored())),
                                patch.authored())
                        .ifPresent(authored ->
                                found.add(new Contribution(authored.link(Set.of(), 0), List.of(), List.of(), null))));
        return found;
    }
}
