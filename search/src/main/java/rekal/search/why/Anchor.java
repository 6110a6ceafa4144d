package rekal.search.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;

/**
 * An edit near which a reason is looked for.
 *
 * @param member the number of the session or subagent that made it
 * @param turn the turn that it followed
 * @param cost what a statement loses for being near this edit, and not near the one that counts most
 */
@API(status = INTERNAL)
public record Anchor(int member, int turn, long time, double cost) {
    private static final int MOST = 8;
    private static final int NEIGHBOURS = 3;
    private static final float TELLING = 0.7f;
    private static final double NEIGHBOUR_COST = 0.5;

    /** The edit of a finding, and then the family's other edits that pass a test. */
    public static List<Anchor> of(Finding finding, EditCatalog catalog, Predicate<CodeChanges.Edit> related) {
        LinkedCommit.Link link = finding.link();
        Stream<Anchor> others = catalog.members().stream()
                .filter(member -> member.family() == link.family())
                .flatMap(member -> member.work().edits().stream()
                        .filter(related)
                        .map(edit -> new Anchor(member.number(), edit.turn(), edit.time(), NEIGHBOUR_COST)));
        Set<List<Integer>> places = new HashSet<>();
        return Stream.concat(Stream.of(new Anchor(link.member(), link.turn(), link.time(), 0)), others)
                .filter(anchor -> places.add(List.of(anchor.member(), anchor.turn())))
                .limit(MOST)
                .toList();
    }

    /**
     * Accepts an edit that wrote one of some lines, or a telling one beside them. The last edit of a line is often a touch-up or a move of such a
     * one. In another file it takes more than one line.
     */
    public static Predicate<CodeChanges.Edit> near(
            List<String> file, List<Integer> lines, Set<String> paths, long until) {
        LongHashSet hashes = new LongHashSet();
        lines.forEach(line ->
                file.subList(Math.max(0, line - 1 - NEIGHBOURS), Math.min(file.size(), line + NEIGHBOURS)).stream()
                        .filter(text -> LineWeights.weight(text) >= TELLING)
                        .flatMapToLong(text -> paths.stream().flatMapToLong(path -> LineVariants.hashes(path, text)))
                        .forEach(hashes::add));
        return edit -> edit.time() <= until
                && Arrays.stream(edit.lines())
                                .filter(hashes::contains)
                                .distinct()
                                .count()
                        >= (paths.contains(edit.path()) ? 1 : 2);
    }
}
