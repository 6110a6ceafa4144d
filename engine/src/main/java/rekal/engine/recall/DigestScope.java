package rekal.engine.recall;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.store.Store;
import rekal.index.link.Footprint;
import rekal.search.digest.Digest;
import rekal.search.digest.Digester;
import rekal.search.why.Explanation;

/** Chooses the turns and files that a digest stands for. */
public final class DigestScope {
    private static final int SHORT_HASH = 7;

    private DigestScope() {}

    /** The full hash of the commit that a target names. A few digits are more likely the start of a session's id. */
    public static Optional<String> commitNamed(Repository repository, String target) {
        return target.length() < SHORT_HASH && target.matches("\\p{XDigit}+")
                ? Optional.empty()
                : Optional.ofNullable(repository.resolve(List.of(target)).get(target));
    }

    /** Of some consecutive turns of a session, with the files that were edited among them. */
    public static Digest of(
            Repository repository, StoredSession session, List<StoredTurn> turns, @Nullable Integer budget) {
        List<String> files = turns.isEmpty() || turns.size() == session.turnCount()
                ? session.files()
                : Ledger.read(
                        Store.of(repository),
                        ledger -> ledger.select(
                                "SELECT DISTINCT path FROM tool_calls WHERE session_id = ? AND is_edit AND path IS NOT NULL AND coalesce(outcome, 'ok') = 'ok' AND turn_index BETWEEN ? AND ? ORDER BY path",
                                row -> row.text(1),
                                session.id(),
                                turns.getFirst().index(),
                                turns.getLast().index()));
        return Digester.of(session, turns, files, budget);
    }

    /** The turns that led to a commit: from the request after the session's previous commit, to the end of the exchange that made this one. */
    public static List<StoredTurn> leadingTo(Explanation.Source source, List<StoredTurn> turns) {
        List<Footprint.Made> commits = source.footprint().commits();
        Instant edited =
                requireNonNullElse(source.place().time(), source.session().endedAt());
        Instant made = commits.stream()
                .filter(commit -> source.commits().contains(commit.sha()))
                .map(Footprint.Made::time)
                .max(Comparator.naturalOrder())
                .orElse(edited);
        Instant previous = commits.stream()
                .filter(commit -> !source.commits().contains(commit.sha()))
                .map(Footprint.Made::time)
                .filter(edited::isAfter)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        int edit = source.place().sessionId().equals(source.session().id())
                ? source.place().turn()
                : (int) turns.stream().takeWhile(turn -> !isAfter(turn, edited)).count() - 1;
        List<StoredTurn> prompts = turns.stream()
                .filter(turn -> turn.role() == Role.HUMAN || turn.role() == Role.PLAN)
                .toList();
        List<StoredTurn> before =
                prompts.stream().filter(turn -> turn.index() <= edit).toList();
        int from = before.stream()
                .filter(turn -> turn.time() == null || isAfter(turn, previous))
                .findFirst()
                .or(() -> before.reversed().stream().findFirst())
                .map(StoredTurn::index)
                .orElse(0);
        int to = prompts.stream()
                .filter(turn -> turn.index() > edit && isAfter(turn, made))
                .findFirst()
                .map(StoredTurn::index)
                .orElse(Integer.MAX_VALUE);
        return turns.stream()
                .filter(turn -> turn.index() >= from && turn.index() < to)
                .toList();
    }

    private static boolean isAfter(StoredTurn turn, Instant moment) {
        return turn.time() != null && turn.time().isAfter(moment);
    }
}
