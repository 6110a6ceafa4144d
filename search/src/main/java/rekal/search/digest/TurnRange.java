package rekal.search.digest;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;

/**
 * The part of one session that a digest stands for.
 *
 * @param title one that may be shown with these turns
 * @param turns in order, not always consecutive
 * @param subjects those of the commits that came of them, as far as they were looked up
 * @param weight how much more or less a statement counts among those of several sessions
 */
@API(status = INTERNAL)
public record TurnRange(
        StoredSession session, String title, List<StoredTurn> turns, List<String> subjects, Focus focus, Focus weight) {
    /** Work on these has nothing in common but the place. */
    private static final Set<String> TRUNKS = Set.of("main", "master", "trunk", "develop", "dev", "HEAD");

    public static TurnRange of(StoredSession session, List<StoredTurn> turns) {
        return of(session, session.title(), turns);
    }

    public static TurnRange of(StoredSession session, String title, List<StoredTurn> turns) {
        return new TurnRange(session, title, turns, List.of(), Focus.EVERYTHING, Focus.EVERYTHING);
    }

    public TurnRange keeping(Predicate<StoredTurn> wanted) {
        return new TurnRange(session, title, turns.stream().filter(wanted).toList(), subjects, focus, weight);
    }

    public TurnRange focusedOn(Focus more) {
        return new TurnRange(session, title, turns, subjects, focus.and(more), weight);
    }

    /** With all its words changed in one way. */
    public TurnRange rewritten(UnaryOperator<String> change) {
        return new TurnRange(
                session,
                change.apply(title),
                turns.stream()
                        .map(turn -> new StoredTurn(
                                turn.index(), turn.role(), change.apply(turn.content()), turn.time(), turn.abandoned()))
                        .toList(),
                subjects.stream().map(change).toList(),
                focus,
                weight);
    }

    long length() {
        return turns.stream().mapToLong(turn -> turn.content().length()).sum();
    }

    Instant timeOf(StoredTurn turn) {
        return requireNonNullElse(turn.time(), session.startedAt());
    }

    Instant start() {
        return turns.isEmpty() ? session.startedAt() : timeOf(turns.getFirst());
    }

    public static boolean isTrunk(String branch) {
        return TRUNKS.contains(branch);
    }

    Optional<String> topicBranch() {
        return session.branches().stream().filter(branch -> !isTrunk(branch)).findFirst();
    }

    /** The same for all sessions of one piece of work. */
    String piece() {
        return topicBranch().orElse(session.id());
    }
}
