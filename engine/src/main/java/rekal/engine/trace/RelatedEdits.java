package rekal.engine.trace;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;
import rekal.search.why.CodeWriter;

/** Finds the edits near which a family's reason for some code is looked for. The last edit of a line is often only a touch-up. */
public final class RelatedEdits {
    private static final int MOST = 8;
    private static final int LINES_AROUND = 3;

    /** A line of less weight, such as "return null;", could be from any edit. */
    private static final float DISTINCTIVE = 0.7f;

    private RelatedEdits() {}

    /** The edit of a contribution, and then the family's other edits that pass a test, one for each turn. */
    public static List<CodeWriter.Anchor> of(
            Contribution contribution, EditCatalog catalog, Predicate<CodeChanges.Edit> related) {
        LinkedCommit.Link link = contribution.link();
        Stream<CodeWriter.Anchor> others = catalog.members().stream()
                .filter(member -> member.family() == link.family())
                .flatMap(member -> member.work().edits().stream()
                        .filter(related)
                        .map(edit -> new CodeWriter.Anchor(member.number(), edit.turn(), edit.time())));
        Set<List<Integer>> places = new HashSet<>();
        return Stream.concat(Stream.of(new CodeWriter.Anchor(link.member(), link.turn(), link.time())), others)
                .filter(anchor -> places.add(List.of(anchor.member(), anchor.turn())))
                .limit(MOST)
                .toList();
    }

    /**
     * Accepts an edit up to the contribution's own that wrote one of its lines, or a distinctive line next to them. An edit of a file
     * that is not among {@code paths} must have written two.
     */
    public static Predicate<CodeChanges.Edit> near(Contribution contribution, List<String> file, Set<String> paths) {
        LongHashSet hashes = new LongHashSet();
        for (int line : contribution.lines()) {
            file.subList(Math.max(0, line - 1 - LINES_AROUND), Math.min(file.size(), line + LINES_AROUND)).stream()
                    .filter(text -> LineWeights.weight(text) >= DISTINCTIVE)
                    .flatMapToLong(text -> paths.stream().flatMapToLong(path -> LineVariants.hashes(path, text)))
                    .forEach(hashes::add);
        }
        return edit -> edit.time() <= contribution.link().time()
                && Arrays.stream(edit.lines())
                                .filter(hashes::contains)
                                .distinct()
                                .count()
                        >= (paths.contains(edit.path()) ? 1 : 2);
    }
}
