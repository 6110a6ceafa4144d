package rekal.engine.why;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.History;
import rekal.capture.ledger.CodeChanges;
import rekal.engine.trace.CommitOrigins;
import rekal.engine.trace.Contribution;
import rekal.engine.trace.Region;
import rekal.engine.trace.RegionChange;
import rekal.engine.trace.RelatedEdits;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.Evidence;
import rekal.index.link.LineVariants;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;
import rekal.search.why.CodeContext;
import rekal.search.why.CodePlace;
import rekal.search.why.CodeWriter;
import rekal.search.why.NoteEvidence;
import rekal.search.why.WhyEvidence;

/** Traces the changes of some lines to the edits that made them. */
record HistoryTracer(History history, EditCatalog catalog, Links links) {
    /** A change, the family that is known to have made it, and where its reason is looked for. */
    record Traced(RegionChange change, @Nullable Contribution maker, WhyEvidence evidence) {
        NoteEvidence code() {
            return new NoteEvidence(
                    evidence.writers().stream().map(CodeWriter::family).collect(Collectors.toSet()),
                    Set.of(change.commit().sha()),
                    false,
                    List.of(CodePlace.ofFragment(change.path(), change.added())));
        }
    }

    /**
     * A family that may have made a change.
     *
     * @param related accepts its other edits that may have had a part
     * @param sure false if a person may as well have made the change, in a commit that the family had a part in
     */
    private record Maker(Contribution contribution, Predicate<CodeChanges.Edit> related, boolean sure) {}

    /** {@code heading} is the first of the lines, which names them if they are a function. */
    Traced trace(RegionChange change, String heading) {
        // How much of a message is about these lines depends on what else the commit changed.
        CommitDiff commit = CommitDiff.of(history.repository(), change.commit().sha(), change.path())
                .orElse(change.commit());
        List<String> lines = Stream.of(List.of(heading), change.added(), change.removed())
                .flatMap(List::stream)
                .toList();
        boolean onlyRemoves = !commit.hunks().isEmpty()
                && commit.hunks().stream().allMatch(hunk -> hunk.added().isEmpty());
        Optional<Maker> maker =
                Optional.ofNullable(links.commits().get(commit.sha())).flatMap(linked -> makerOf(change, linked));
        List<CodeWriter> writers = maker.stream()
                .map(found -> new CodeWriter(
                        found.contribution().link().family(),
                        RelatedEdits.of(found.contribution(), catalog, found.related()),
                        commit.sha(),
                        false))
                .toList();
        return new Traced(
                change,
                maker.filter(found -> found.sure() || onlyRemoves)
                        .map(Maker::contribution)
                        .orElse(null),
                new WhyEvidence(
                        CodeContext.ofLines(
                                change.path(), lines, Math.min(2, lines.size()), lines.size(), commit.subject()),
                        writers,
                        List.of(new WhyEvidence.Message(commit, false)),
                        true));
    }

    private Optional<Maker> makerOf(RegionChange change, LinkedCommit commit) {
        List<EditCatalog.Authored> edits =
                catalog.editsOf(Set.of(change.path())).getOrDefault(change.path(), List.of()).stream()
                        .filter(authored ->
                                commit.of(authored.member().family()).isPresent()
                                        && Attribution.precedes(authored.edit(), commit))
                        .toList();
        return change.added().stream().anyMatch(Region::hasWords)
                ? writerOf(change, commit, edits)
                : removerOf(commit, edits);
    }

    /** The last of the edits that wrote most of the added lines. */
    private static Optional<Maker> writerOf(
            RegionChange change, LinkedCommit commit, List<EditCatalog.Authored> edits) {
        LongHashSet added = new LongHashSet();
        change.added().stream()
                .filter(Region::hasWords)
                .flatMapToLong(line -> LineVariants.hashes(change.path(), line))
                .forEach(added::add);
        ToLongFunction<CodeChanges.Edit> shared = edit ->
                Arrays.stream(edit.lines()).filter(added::contains).distinct().count();
        return edits.stream()
                .max(Comparator.<EditCatalog.Authored>comparingLong(authored -> shared.applyAsLong(authored.edit()))
                        .thenComparingLong(authored -> authored.edit().time()))
                .filter(best -> shared.applyAsLong(best.edit()) > 0)
                .map(best -> new Maker(
                        findingOf(best, commit),
                        edit -> edit.path().equals(change.path())
                                && edit.time() <= best.edit().time()
                                && 2 * shared.applyAsLong(edit) >= shared.applyAsLong(best.edit()),
                        true));
    }

    /**
     * The ledger does not have the lines that an edit removed. So it is one of the commit's edits of the file: one that wrote
     * nothing, if there is such. What a command deleted has no edit, and is put down to the session that ran the commit.
     */
    private Optional<Maker> removerOf(LinkedCommit commit, List<EditCatalog.Authored> edits) {
        CommitOrigins origins = new CommitOrigins(history, catalog, links);
        for (LinkedCommit.Link link : commit.links()) {
            Predicate<CodeChanges.Edit> inCommit =
                    origins.editsIn(new Contribution(link, List.of(commit.sha()), List.of(), null));
            List<EditCatalog.Authored> own = edits.stream()
                    .filter(authored -> authored.member().family() == link.family() && inCommit.test(authored.edit()))
                    .toList();
            List<EditCatalog.Authored> deletions = own.stream()
                    .filter(authored -> authored.edit().lines().length == 0)
                    .toList();
            List<EditCatalog.Authored> likely = deletions.isEmpty() ? own : deletions;
            if (!likely.isEmpty()) {
                return Optional.of(new Maker(
                        findingOf(likely.getLast(), commit),
                        edit -> likely.stream().map(EditCatalog.Authored::edit).anyMatch(edit::equals),
                        !deletions.isEmpty()));
            }
        }
        return commit.links().stream()
                .filter(link -> link.evidence().contains(Evidence.COMMAND))
                .findFirst()
                .map(link ->
                        new Maker(new Contribution(link, List.of(commit.sha()), List.of(), null), _ -> false, false));
    }

    private static Contribution findingOf(EditCatalog.Authored edit, LinkedCommit commit) {
        Set<Evidence> evidence = commit.of(edit.member().family()).orElseThrow().evidence();
        return new Contribution(edit.link(evidence, 0), List.of(commit.sha()), List.of(), null);
    }
}
