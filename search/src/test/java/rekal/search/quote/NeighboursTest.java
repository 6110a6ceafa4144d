package rekal.search.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.search.statement.Turns.agent;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.search.statement.Statement;

class NeighboursTest {
    private static final String SCAN = "The planner scans every order once for each of the customers in the report.";
    private static final String JOIN = "The join has no index that it could use, and the table has grown a lot.";

    private static List<String> quotes(String turn, Neighbours.Reach reach) {
        return Neighbours.quotes(agent(turn), reach).stream().map(Quote::text).toList();
    }

    @Test
    void aStatementBringsTheOneThatItLeansOn() {
        assertThat(quotes(SCAN + " This means that it is slow. " + JOIN, Neighbours.Reach.NEEDED))
                .containsExactly(SCAN, SCAN + " This means that it is slow.", JOIN);
    }

    @Test
    void aColonBringsItsList() {
        assertThat(quotes("It is slow for two reasons:\n- no index\n- a large table", Neighbours.Reach.NEEDED))
                .first()
                .isEqualTo("It is slow for two reasons: no index; a large table");
        assertThat(quotes("Two ways:\n1. Index it.\n2. Copy it.", Neighbours.Reach.NEEDED))
                .containsExactly("Two ways: 1. Index it. 2. Copy it.", "Index it.", "Copy it.");
    }

    @Test
    void eachReachGoesFurther() {
        String turn = SCAN + " " + JOIN + "\n\n" + SCAN;

        assertThat(quotes(turn, Neighbours.Reach.NEEDED)).containsExactly(SCAN, JOIN, SCAN);
        assertThat(quotes(turn, Neighbours.Reach.BLOCK)).containsExactly(SCAN + " " + JOIN, JOIN, SCAN);
        assertThat(quotes(turn, Neighbours.Reach.FULL).get(1)).isEqualTo(JOIN + " " + SCAN);
    }

    @Test
    void noQuoteCrossesCodeOrAHeadingOrEndsInALeadIn() {
        assertThat(quotes(SCAN + " Look here:\n```\nx = 1\n```\n" + JOIN + "\n## Next\n" + SCAN, Neighbours.Reach.FULL))
                .containsExactly(SCAN, "Look here:", JOIN, "Next: " + SCAN, SCAN);
    }

    @Test
    void theBlocksOfAQuoteEndWithItsParagraph() {
        List<Statement> turn = agent(SCAN + " " + JOIN + "\n\nThe weather was fine on that day.");

        assertThat(Neighbours.blocksOf(new Quote(turn, 1, 1)).text()).isEqualTo(SCAN + " " + JOIN);
    }
}
