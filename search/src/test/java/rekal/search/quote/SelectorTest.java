package rekal.search.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.search.statement.Turns.agent;

import java.util.List;
import org.junit.jupiter.api.Test;

class SelectorTest {
    private static final String BACKOFF = "Deliveries back off exponentially with random jitter.";
    private static final String CACHE = "Accounts stay in memory for thirty seconds.";
    private static final String CENTS = "Invoices hold whole cents in long integers.";

    private static Candidate<String> candidate(int turn, String text, double score) {
        return new Candidate<>(Quote.ofAll(agent(turn, text)).orElseThrow(), FeatureVector.NONE, score, text);
    }

    private static List<String> best(Selector<String> selector, int most, List<Candidate<String>> candidates) {
        return selector.takeBest(candidates, most, _ -> true).stream()
                .map(Candidate::detail)
                .toList();
    }

    @Test
    void theBestComeFirstAndTiesKeepTheirOrder() {
        List<Candidate<String>> all = List.of(candidate(1, CACHE, 1), candidate(2, CENTS, 1), candidate(3, BACKOFF, 2));

        assertThat(best(new Selector<>(Ranker.WHY), 2, all)).containsExactly(BACKOFF, CACHE);
    }

    @Test
    void whatIsSaidAgainIsNotChosenAgain() {
        List<Candidate<String>> all = List.of(
                candidate(1, BACKOFF, 5),
                candidate(2, "Now deliveries back off exponentially, with some jitter.", 4),
                candidate(3, "No.", 3),
                candidate(4, "No.", 2),
                candidate(5, CACHE, 1));

        assertThat(best(new Selector<>(Ranker.WHY), 9, all)).containsExactly(BACKOFF, "No.", CACHE);
    }

    @Test
    void quotesThatShareAStatementAreNotBothChosen() {
        String text = BACKOFF + " Yes. " + CACHE;
        Selector<String> selector = new Selector<>(Ranker.WHY);

        assertThat(selector.take(new Candidate<>(new Quote(agent(text), 0, 1), FeatureVector.NONE, 1, "")))
                .isTrue();
        assertThat(selector.take(new Candidate<>(new Quote(agent(text), 1, 2), FeatureVector.NONE, 1, "")))
                .isFalse();
        assertThat(selector.take(new Candidate<>(new Quote(agent(text), 2, 2), FeatureVector.NONE, 1, "")))
                .isTrue();
    }

    @Test
    void aSecondQuoteOfATurnGivesWayWhereTheUseWeighsThat() {
        List<Candidate<String>> all =
                List.of(candidate(1, BACKOFF, 3), candidate(1, CACHE, 2), candidate(2, CENTS, 1.5));

        assertThat(best(new Selector<>(Ranker.SEARCH), 3, all)).containsExactly(BACKOFF, CENTS, CACHE);
        assertThat(best(new Selector<>(Ranker.WHY), 3, all)).containsExactly(BACKOFF, CACHE, CENTS);
    }

    @Test
    void whatDoesNotFitLeavesItsRoomToTheNext() {
        int[] room = {100};
        Selector<String> selector = new Selector<>(Ranker.WHY, each -> {
            boolean fits = each.quote().length() <= room[0];
            room[0] -= fits ? each.quote().length() : 0;
            return fits;
        });

        assertThat(best(
                        selector,
                        9,
                        List.of(
                                candidate(1, BACKOFF, 3),
                                candidate(2, CACHE + " " + CENTS, 2),
                                candidate(3, CENTS, 1))))
                .containsExactly(BACKOFF, CENTS);
    }
}
