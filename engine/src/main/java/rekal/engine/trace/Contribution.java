package rekal.engine.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rekal.index.link.Evidence;
import rekal.index.link.LinkedCommit;
import rekal.search.why.Explanation;

/**
 * A family's part in what was asked about, before anything is quoted.
 *
 * @param link its evidence, and the edit that counts most
 * @param lines the numbers of its lines, in order
 * @param writtenTo the file of the edit that counts most; null for a commit
 */
public record Contribution(
        LinkedCommit.Link link,
        List<String> commits,
        List<Integer> lines,
        @Nullable String writtenTo) {
    /** Joins the contributions of each family. Those with more lines come first, and otherwise the order is kept. */
    public static List<Contribution> byFamily(List<Contribution> contributions) {
        Map<Integer, List<Contribution>> families = contributions.stream()
                .collect(Collectors.groupingBy(
                        contribution -> contribution.link().family(), LinkedHashMap::new, Collectors.toList()));
        return families.values().stream()
                .map(Contribution::join)
                .sorted(Comparator.comparingInt(
                        contribution -> -contribution.lines().size()))
                .toList();
    }

    private static Contribution join(List<Contribution> parts) {
        Map<List<Integer>, Double> weights = parts.stream()
                .collect(Collectors.groupingBy(
                        Contribution::place,
                        Collectors.summingDouble(part -> part.link().lines())));
        Contribution main = parts.stream()
                .max(Comparator.comparingDouble(part -> weights.getOrDefault(part.place(), 0.0)))
                .orElseThrow();
        Set<Evidence> evidence = EnumSet.noneOf(Evidence.class);
        parts.forEach(part -> evidence.addAll(part.link().evidence()));
        LinkedCommit.Link link = main.link();
        return new Contribution(
                new LinkedCommit.Link(link.family(), evidence, link.lines(), link.member(), link.turn(), link.time()),
                parts.stream()
                        .flatMap(part -> part.commits().stream())
                        .distinct()
                        .toList(),
                parts.stream().flatMap(part -> part.lines().stream()).sorted().toList(),
                main.writtenTo());
    }

    /** The first of its commits; null if its lines are not committed. */
    public @Nullable String commit() {
        return commits.isEmpty() ? null : commits.getFirst();
    }

    private List<Integer> place() {
        return List.of(link.member(), link.turn());
    }

    /** Its lines as ranges, which run on over blank lines. */
    public List<Explanation.Span> spans(IntPredicate blank) {
        List<Explanation.Span> spans = new ArrayList<>();
        for (int line : lines) {
            boolean continues = !spans.isEmpty()
                    && IntStream.range(spans.getLast().last() + 1, line).allMatch(blank);
            spans.add(new Explanation.Span(continues ? spans.removeLast().first() : line, line));
        }
        return spans;
    }
}
