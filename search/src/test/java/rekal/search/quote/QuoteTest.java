package rekal.search.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.search.statement.Turns.agent;
import static rekal.search.statement.Turns.human;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.search.statement.Statement;

class QuoteTest {
    private static Quote of(List<Statement> turn) {
        return Quote.ofAll(turn).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yes",
                "Yes, go ahead.",
                "commit and push",
                "do b",
                "!ls the folder",
                "[Request interrupted by user]"
            })
    void aPersonsAssentSaysNothing(String text) {
        assertThat(of(human(text)).isInformative()).isFalse();
        assertThat(of(human("Rename the billing module. " + text)).isInformative())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Done.",
                "Now let me look at the sender.",
                "All 31 tests pass now.",
                "The sender has these lines:"
            })
    void narrationSaysNothingUnlessItGivesAReason(String text) {
        assertThat(of(agent(text)).isInformative()).isFalse();
        assertThat(of(agent("It is capped because the gateway bans clients. " + text))
                        .isInformative())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "This means that the lock is never released.",
                "Shall we keep the lock for the whole request?",
                "Changed `db/orders.sql`, `src/Report.java` and `src/ReportTest.java`.",
                "if (lock != null) { lock.release(); }",
                "- a short item of some list",
                "| the lock | is never released by anyone |"
            })
    void whatNeedsItsSurroundingsDoesNotStandAlone(String text) {
        assertThat(of(agent(text)).standsAlone()).isFalse();
    }

    @Test
    void aSentenceLosesItsInterjectionAndItsColon() {
        Quote quote = of(agent("You're right, the lock is never released when the request fails halfway:"));

        assertThat(quote.standsAlone()).isTrue();
        assertThat(quote.sentence()).isEqualTo("The lock is never released when the request fails halfway.");
    }

    @Test
    void aGapBetweenJoinedQuotesIsMarked() {
        List<Statement> turn = agent("One. Two. Three. Four.");

        assertThat(Quote.joined(List.of(new Quote(turn, 3, 3), new Quote(turn, 0, 0), new Quote(turn, 1, 1))))
                .isEqualTo("One. Two. … Four.");
    }
}
