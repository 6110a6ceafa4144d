package rekal.search.digest;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.Filters;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.statement.Turns;

class DigesterTest {
    private static final String WHY_BACKOFF =
            "Deliveries now back off exponentially, because a fixed delay would bring all of them back to the endpoint in the same second.";
    private static final String WHY_CACHE =
            "Accounts are now kept in memory for 30 seconds, because a suspension must take effect on every server quickly.";

    private final List<TurnRange> sessions = new ArrayList<>();
    private Function<Quote, Optional<Standing>> standing = _ -> Optional.of(Standing.UNKNOWN);

    /** Adds a later session, in which a person and the agent speak in turn. */
    private void session(String... texts) {
        Instant time = Instant.parse("2026-02-01T10:00:00Z").plusSeconds(3600L * sessions.size());
        String id = "01K" + Character.toString('A' + sessions.size()).repeat(23);
        List<StoredTurn> turns = IntStream.range(0, texts.length)
                .mapToObj(at -> new StoredTurn(at, at % 2 == 0 ? Role.HUMAN : Role.ASSISTANT, texts[at], time, false))
                .toList();
        StoredSession session = new StoredSession(
                id,
                sessions.size(),
                "test",
                id,
                null,
                "human",
                null,
                "main",
                "",
                time,
                time,
                time,
                turns.size(),
                0,
                List.of("main"),
                List.of());
        sessions.add(TurnRange.of(session, turns));
    }

    private Judge judge() {
        return new Judge() {
            @Override
            public Optional<Standing> of(Quote quote, Claim claim) {
                return standing.apply(quote);
            }

            @Override
            public Optional<Standing> of(StoredNote note) {
                return Optional.of(Standing.UNKNOWN);
            }
        };
    }

    private List<Point.Kind> corrections() {
        DigestRequest request =
                new DigestRequest(null, null, Filters.NONE, null, Set.of(DigestRequest.Option.CORRECTIONS));
        return new Digester("", sessions, Outline::none, request, Turns.SPLITTER)
                .page(judge()).points().stream().map(Point::kind).toList();
    }

    private String digest(Integer budget) {
        return new Digester("", sessions, Outline::none, DigestRequest.of("", budget), Turns.SPLITTER)
                .page(judge())
                .text();
    }

    @Test
    void whatIsRepeatedStandsOnceAndTheLaterWordStands() {
        session("Speed up the account lookup", WHY_CACHE);
        session("Add retries to the webhook client", WHY_BACKOFF);
        session("Add retries to the webhook client", WHY_BACKOFF);
        session("Make the suspension quicker", WHY_CACHE.replace("30", "10"));
        session(
                "Add a store for the sessions",
                "Login sessions are now stored in Redis, because every server must see the same ones after a restart.");
        session(
                "Change the store",
                "Postgres now holds them instead of Redis, because nobody wants to be paged for one more service.");

        assertThat(digest(null))
                .containsOnlyOnce(WHY_BACKOFF)
                .contains("for 10 seconds", "Postgres now holds")
                .doesNotContain("30 seconds", "stored in Redis");
    }

    @Test
    void aMarkThatAWholeSessionSharesIsSaidOnce() {
        session("Add retries to the webhook client", WHY_BACKOFF, "Speed up the account lookup", WHY_CACHE);
        standing = _ -> Optional.of(Standing.of(Standing.State.NOT_IN_THIS_CLONE));

        assertThat(digest(null))
                .containsOnlyOnce("not in this clone")
                .containsSubsequence("this clone", "Goals", WHY_CACHE);
    }

    @Test
    void aTopicPutsWhatStandsFirstAndMarksTheRest() {
        session("Go on", WHY_CACHE);
        session("Go on", WHY_BACKOFF);
        standing = quote -> Optional.of(
                Standing.of(quote.text().equals(WHY_CACHE) ? Standing.State.NEVER_LANDED : Standing.State.STANDS));
        DigestRequest request = new DigestRequest(null, "servers", Filters.NONE, null, Set.of());

        assertThat(new Digester("", sessions, Outline::none, request, Turns.SPLITTER)
                        .page(judge())
                        .text())
                .containsSubsequence(WHY_BACKOFF + "\n", WHY_CACHE + " [never landed]\n");
    }

    @Test
    void quotesThatOverturnEachOtherInACircleStillGiveADigest() {
        session("Tune the cache", WHY_CACHE.replace("30", "10"), "Go on", WHY_CACHE.replace("30", "20"));
        session("Tune the cache", WHY_CACHE);
        // The first session's clock ran ahead of the second's at first, and was then set back.
        TurnRange first = sessions.removeFirst();
        List<StoredTurn> turns = first.turns().stream()
                .map(turn -> new StoredTurn(
                        turn.index(),
                        turn.role(),
                        turn.content(),
                        turn.time().plusSeconds(turn.index() < 2 ? 7200 : 0),
                        false))
                .toList();
        sessions.add(TurnRange.of(first.session(), turns));

        assertThat(digest(null)).containsOnlyOnce("Accounts are now kept in memory");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            PUSHBACK | no
            PUSHBACK | Fine, no Redis.
            PUSHBACK | Sorry, no, keep the old name.
            PUSHBACK | Nah, keep the old name.
            PUSHBACK | Undo that change to the parser.
            PUSHBACK | Hm, you forgot the migration.
            RULE     | We don't use mocks here.
            RULE     | Please never amend a commit.
                     | No tests cover the uploader yet, add some.
                     | No rush on this one.
                     | No worries, thanks!
                     | Don't we need a lock here?
                     | Never mind, I found it.
            """)
    void aCorrectionIsToldFromWhatOnlyLooksLikeOne(Point.Kind kind, String reply) {
        session("Add a log line", "The value is read from the settings file at the start.", reply);

        assertThat(corrections()).isEqualTo(kind == null ? List.of() : List.of(kind));
    }

    @Test
    void aStatementBringsWhatItLeansOnAndARefusalWhatItRefuses() {
        session("Fix the slow nightly report", """
                Two ways are open:

                1. Add an index on the orders table, which makes each insert a little slower.
                2. Copy the whole orders table to a warehouse every night before the report runs.""", "skip 2", """
                The planner scans every order for each customer. That is the root cause, because the join has no index to use.

                All 31 tests pass. Now let me look at the linter, because it complained.

                Files changed: `db/orders.sql`, `src/Report.java`, `src/ReportTest.java`""");

        assertThat(digest(null))
                .contains(
                        "The planner scans every order for each customer. That is the root cause",
                        "human: skip 2 (answering: Copy the whole orders table")
                .doesNotContain("tests pass", "linter", "ReportTest", "Open ends");
    }

    @Test
    void manyPiecesOfWorkEachGetAHeadingAndALongOneDoesNotCrowdOutTheOthers() {
        List<String> talkative = new ArrayList<>(List.of("Add retries to the webhook client", WHY_BACKOFF));
        for (String part : "queue socket header cursor ledger banner parser router mailer ticket".split(" ")) {
            talkative.add("Fix the " + part);
            talkative.add(
                    "The root cause was that %1$sPool never closed its %1$sHandle, so each %1$sRequest leaked one %1$sBuffer."
                            .formatted(part));
        }
        session(talkative.toArray(String[]::new));
        List<String> others = List.of(
                "Invoices now hold cents, because a double has no exact form for most prices that customers pay.",
                WHY_CACHE,
                "The report now takes a clock, because the build failed whenever it happened to run across midnight.");
        others.forEach(summary -> session("Go on", summary));

        assertThat(digest(400)).contains(others).contains("Cause: The root cause", "\nSession ");
    }
}
