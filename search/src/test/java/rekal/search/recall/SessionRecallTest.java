package rekal.search.recall;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Role;
import rekal.search.digest.DigestPage;
import rekal.search.digest.Point;
import rekal.search.standing.Standing;

class SessionRecallTest {
    private static final StoredSession SESSION = new StoredSession(
            "id",
            0,
            "test",
            "id",
            null,
            "human",
            null,
            "main",
            "",
            Instant.EPOCH,
            Instant.EPOCH,
            Instant.EPOCH,
            9,
            0,
            List.of(),
            List.of());

    private static final DigestPage DIGEST = new DigestPage(
            "The printed text is not read.",
            0,
            List.of("id"),
            List.of(),
            List.of(
                    new DigestPage.Section("Goals", List.of(point(Point.Kind.GOAL, 0, "Add a cache"))),
                    new DigestPage.Section(
                            "Decisions",
                            List.of(
                                    point(Point.Kind.DECISION, 3, "Use a `map`."),
                                    point(Point.Kind.DECISION, 7, "Cap it.", Standing.State.IN_PROGRESS),
                                    point(Point.Kind.DECISION, 8, "Use Redis.", Standing.State.NEVER_LANDED))),
                    new DigestPage.Section(
                            "Open ends", List.of(point(Point.Kind.OPEN, 8, "Evict.", Standing.State.REPLACED)))),
            List.of());

    private static Point point(Point.Kind kind, int turn, String text) {
        return point(kind, turn, text, Standing.State.STANDS);
    }

    private static Point point(Point.Kind kind, int turn, String text, Standing.State state) {
        Role role = turn == 0 ? Role.HUMAN : Role.ASSISTANT;
        return new Point(
                kind, text, List.of(new Point.Source("id", turn, role, null, false)), null, null, Standing.of(state));
    }

    @Test
    void afterCompactionEveryCurrentPointIsToldWithItsTurn() {
        assertThat(SessionRecall.afterCompaction(SESSION, DIGEST).orElseThrow().text())
                .endsWith(":\nGoals\n- [0] human: Add a cache\nDecisions\n- [3] Use a map.\n- [7] Cap it.");
    }

    @Test
    void unfinishedWorkIsToldByItsGoalAndItsLastDecision() {
        Reminder reminder = SessionRecall.unfinished(SESSION, DIGEST).orElseThrow();

        assertThat(reminder.text()).endsWith(":\nGoal: Add a cache\nLast: Cap it.");
        assertThat(reminder.turn()).isEqualTo(7);
    }

    @Test
    void aDigestWithNoPointsRemindsOfNothing() {
        DigestPage empty = DigestPage.none(List.of());

        assertThat(SessionRecall.afterCompaction(SESSION, empty)).isEmpty();
        assertThat(SessionRecall.unfinished(SESSION, empty)).isEmpty();
    }
}
