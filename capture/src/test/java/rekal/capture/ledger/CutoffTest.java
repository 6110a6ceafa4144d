package rekal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CutoffTest {
    private static final Instant UNTIL = Instant.parse("2026-03-01T00:00:00Z");
    private static final Instant LATER = UNTIL.plusMillis(1);

    private static LedgerRow row(Table table) {
        return LedgerRow.blank(table).inSession("session");
    }

    private static LedgerRow session(@Nullable Instant started, Instant captured) {
        return row(Table.SESSION_RECORDS).with("started_at", started).with("captured_at", captured);
    }

    private static LedgerRow turn(int index, @Nullable Instant time, String text) {
        return row(Table.TURN_RECORDS).numbered(index).with("ts", time).withContent(text);
    }

    private static LedgerRow call(int turn, Instant time) {
        return row(Table.CALL_RECORDS)
                .with("turn_index", turn)
                .with("call_ref", turn)
                .with("ts", time);
    }

    private static LedgerRow error(int call) {
        return row(Table.DIAGNOSTIC_RECORDS).with("call_ref", call);
    }

    private static LedgerRow title(String text) {
        return row(Table.TITLE_RECORDS).withTitle(text);
    }

    /** The places of the rows that are covered. */
    private static List<Integer> covered(LedgerRow... rows) {
        Cutoff cutoff = Cutoff.of(List.of(rows), UNTIL);
        return IntStream.range(0, rows.length)
                .filter(at -> cutoff.covers(rows[at]))
                .boxed()
                .toList();
    }

    @Test
    void aTurnGoesByItsTimeAndTakesItsCallsAndRevisionsAlong() {
        assertThat(covered(
                        session(UNTIL, LATER),
                        turn(0, UNTIL, "Old"),
                        turn(0, LATER, "Old, revised"),
                        call(0, LATER),
                        error(0),
                        turn(1, LATER, "New"),
                        call(1, LATER),
                        error(1),
                        row(Table.NOTE_CITATIONS).withContent("Old")))
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void aRowWithNoTimeGoesByItsSessionsStartOrElseItsCapture() {
        LedgerRow untimed = turn(0, null, "Some day");

        assertThat(covered(session(UNTIL, LATER), untimed, title("Any"))).containsExactly(1, 2);
        assertThat(covered(session(LATER, UNTIL), untimed, title("Any"))).isEmpty();
        assertThat(covered(session(null, UNTIL), untimed)).containsExactly(1);
        assertThat(covered(session(null, LATER), untimed)).isEmpty();
    }

    @Test
    void aTitleStaysOnlyIfItQuotesALaterTurn() {
        assertThat(covered(
                        session(UNTIL, LATER),
                        turn(0, UNTIL, "Fix the retry"),
                        turn(1, LATER, "# Plan: Cap\nthe wait for good"),
                        title("Fix the retry"),
                        title("Retry woes"),
                        title("Cap the wait…")))
                .containsExactly(1, 3, 4);
    }
}
