package rekal.search.rank;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The counts that BM25 needs. Those of several scopes can be added.
 *
 * @param length the characters in all passages
 */
record CollectionStatistics(int passages, int groups, long length, Map<Key, Integer> documentFrequencies) {
    /** What counts as a document. */
    enum Unit {
        PASSAGES,
        TITLES,
        GROUPS_WITH_A_TERM,
        GROUPS_WITH_A_PHRASE
    }

    /** A term or phrase, counted in one unit. */
    record Key(Unit unit, List<String> words) {}

    /** The sizes of a scope. Its document frequencies are filled in during scoring. */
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
        Map<Key, Integer> both = new HashMap<>(documentFrequencies);
        other.documentFrequencies.forEach((key, count) -> both.merge(key, count, Integer::sum));
        return new CollectionStatistics(passages + other.passages, groups + other.groups, length + other.length, both);
    }
}
