package rekal.search.rank;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The counts that BM25 rests on. Those of several scopes add up.
 *
 * @param length the characters in all passages
 */
record CollectionStatistics(int passages, int groups, long length, Map<Holders, Integer> holders) {
    /** What is counted. */
    enum Unit {
        PASSAGES,
        TITLES,
        GROUPS_WITH_A_TERM,
        GROUPS_WITH_A_PHRASE
    }

    /** Those of a unit that have some words. */
    record Holders(Unit unit, List<String> words) {}

    /** With no holders yet. */
    static CollectionStatistics of(Scope scope) {
        return new CollectionStatistics(
                scope.passages().cardinality(),
                (int) Arrays.stream(scope.groupLengths())
                        .filter(characters -> characters > 0)
                        .count(),
                Arrays.stream(scope.groupLengths()).sum(),
                new HashMap<>());
    }

    CollectionStatistics plus(CollectionStatistics other) {
        Map<Holders, Integer> both = new HashMap<>(holders);
        other.holders.forEach((key, count) -> both.merge(key, count, Integer::sum));
        return new CollectionStatistics(passages + other.passages, groups + other.groups, length + other.length, both);
    }
}
