package rekal.index.survival;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.index.link.EditCatalog;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;

/** One commit, from which the code of sessions is looked at, with one state of the links. It keeps what it has read. For one thread at a time. */
final class Viewpoint {
    private static final int REMEMBERED_FAMILIES = 500;

    private final Links links;
    private final String commit;
    private final boolean isPresent;
    private final Survival survival;
    private final Map<Long, List<TracedEdit>> traced = new HashMap<>();
    private History history;
    private @Nullable Set<String> unmerged;
    private @Nullable ChangeLog changes;

    /**
     * @param commit empty on an unborn branch
     * @param isPresent whether it is the caller's HEAD, so that other branches are work in progress and not the future
     */
    Viewpoint(Repository repository, Links links, String commit, boolean isPresent, Survival survival) {
        this.links = links;
        this.commit = commit;
        this.isPresent = isPresent;
        this.survival = survival;
        history = new History(repository);
    }

    /** Whether what it has read holds for these too. Links are replaced whenever they change. */
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(Links others, String other) {
        return links == others && commit.equals(other);
    }

    /** For another caller, since the last one's folder may be gone. */
    Viewpoint askedBy(Repository repository) {
        history = new History(repository);
        return this;
    }

    Links links() {
        return links;
    }

    boolean isPresent() {
        return isPresent;
    }

    Survival survival() {
        return survival;
    }

    ChangeLog changes() {
        changes = changes == null ? new ChangeLog(links) : changes;
        return changes;
    }

    void count(List<Survival.Part> parts) {
        if (!parts.isEmpty()) {
            survival.count(history, commit, parts, this::changes);
        }
    }

    /** Whether a commit that the links know is this one or an ancestor of it. */
    boolean reaches(String other) {
        if (unmerged == null) {
            long since = links.commits().values().stream()
                    .mapToLong(LinkedCommit::authored)
                    .min()
                    .orElse(0);
            unmerged = history.walk(links.tips(), commit.isEmpty() ? List.of() : List.of(commit), since).stream()
                    .flatMap(List::stream)
                    .map(History.Node::sha)
                    .collect(Collectors.toSet());
        }
        return !unmerged.contains(other);
    }

    /** The edits of each family, which is given as its members, its head first. */
    List<List<TracedEdit>> trace(List<List<EditCatalog.Member>> families, LandedLines landed) {
        if (traced.size() > REMEMBERED_FAMILIES) {
            traced.clear();
        }
        List<Untraced> open = families.stream()
                .filter(family -> !traced.containsKey(keyOf(family)))
                .map(family -> new Untraced(
                        family,
                        Survival.Part.allOf(links, family),
                        links.commitsOf(family.getFirst().family())))
                .toList();
        count(open.stream().flatMap(each -> each.parts().stream()).toList());
        Map<String, LandedLines.Landing> landings =
                landed.of(history, open.stream().flatMap(Untraced::wanted).toList());
        for (Untraced each : open) {
            List<LandedLines.Landing> own = each.wanted()
                    .flatMap(wanted -> Stream.ofNullable(landings.get(wanted.fileName())))
                    .toList();
            traced.put(
                    keyOf(each.family()), new EditTracer(this, each.parts(), each.commits(), own).trace(each.family()));
        }
        return families.stream()
                .map(family -> requireNonNull(traced.get(keyOf(family))))
                .toList();
    }

    private record Untraced(List<EditCatalog.Member> family, List<Survival.Part> parts, List<LinkedCommit> commits) {
        Stream<LandedLines.Wanted> wanted() {
            return commits.stream().map(commit -> new LandedLines.Wanted(family, commit));
        }
    }

    /** The index may be a capture ahead of the links, so the number of edits is part of it. */
    private static long keyOf(List<EditCatalog.Member> family) {
        return family.stream()
                .mapToLong(member -> member.key() + member.work().edits().size())
                .sum();
    }
}
