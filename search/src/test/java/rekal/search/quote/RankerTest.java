package rekal.search.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static rekal.search.statement.Turns.agent;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.text.Resources;

class RankerTest {
    private static Candidate<String> ranked(Ranker ranker, String text, FeatureVector features) {
        return ranker.rank(Quote.ofAll(agent(text)).orElseThrow(), features, text);
    }

    @Test
    void theTableHasOneRowForEachFeatureAndThresholdAndEachHasAValue() {
        List<List<String>> rows = Resources.text(Ranker.class, "weights.tsv")
                .lines()
                .filter(line -> line.contains("\t"))
                .map(line -> List.of(line.split("\t")))
                .toList();

        List<String> head = rows.getFirst();
        Set<String> cells = new HashSet<>();
        for (List<String> row : rows) {
            head = row.getFirst().equals("name") ? row : head;
            assertThat(row).hasSameSizeAs(head);
            assertThat(cells.add(head.get(1) + " " + row.getFirst()))
                    .as("%s is in its table once", row)
                    .isTrue();
        }
        assertThat(rows)
                .filteredOn(row -> !row.getFirst().equals("name"))
                .allMatch(row -> row.stream().skip(1).anyMatch(cell -> !cell.equals("-")))
                .map(row -> row.getFirst().toUpperCase(Locale.ROOT))
                .hasSameElementsAs(Stream.<Enum<?>>concat(Stream.of(Feature.values()), Stream.of(Threshold.values()))
                        .map(Enum::name)
                        .toList());
    }

    @Test
    void theSharesAddUpToTheScoreAndComeLargestFirst() {
        Candidate<String> candidate = ranked(
                Ranker.WHY,
                "The wait is capped because uploads failed.",
                FeatureVector.NONE
                        .with(Feature.LONG_TURN, 2)
                        .with(Feature.NEAR_EDIT, true)
                        .with(Feature.PASSAGE, 9));

        Map<String, Double> shares = Ranker.WHY.explain(candidate.features());

        assertThat(shares.keySet())
                .startsWith("near_edit")
                .contains("fault", "reason")
                .doesNotContain("passage")
                .endsWith("long_turn");
        assertThat(List.copyOf(shares.values())).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(shares.values().stream().mapToDouble(Double::doubleValue).sum())
                .isCloseTo(candidate.score(), within(1e-9));
    }

    @Test
    void eachUseWeighsByItsOwnColumn() {
        String chore = "The imports are sorted for the linter in all of the files that changed.";
        String other = "The entries are sorted for the viewer in all of the files that changed.";

        assertThat(ranked(Ranker.DIGEST, chore, FeatureVector.NONE).score())
                .isLessThan(ranked(Ranker.DIGEST, other, FeatureVector.NONE).score());
        assertThat(ranked(Ranker.SEARCH, chore, FeatureVector.NONE).score())
                .isEqualTo(ranked(Ranker.SEARCH, other, FeatureVector.NONE).score());
    }
}
