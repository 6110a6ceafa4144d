package rekal.engine.integrity;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Cutoff;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;
import rekal.capture.store.FileMutex;
import rekal.engine.copy.CopyFolder;
import rekal.engine.copy.CopyWriter;
import rekal.engine.copy.DataFolder;
import rekal.engine.copy.Kinship;

/**
 * Lets talk expire in this clone's copy, and in those of the repository's clones that are gone. Another clone that still exists has
 * its own setting, and would write its copy again from its ledger.
 *
 * @param sessions the identities of the ledger's sessions
 */
record CopyExpiry(Repository repository, Instant until, Set<String> sessions) {
    /** The copies of gone clones that would lose text. One that cannot be read is left out: it cannot be changed, and {@link #run} names it. */
    List<ExpiringCopy> preview() {
        DataFolder data = new DataFolder(repository.environment());
        if (data.isEmpty()) {
            return List.of();
        }
        try (FileMutex.Held _ = data.lock()) {
            String own = ownId();
            return data.each(copy -> !copy.id().equals(own) && isOfAGoneClone(copy), this::lossOf, _ -> {}).stream()
                    .filter(copy -> copy.sessions() > 0)
                    .toList();
        }
    }

    private ExpiringCopy lossOf(CopyFolder copy) {
        UnaryOperator<LedgerRow> change = changeIn(copy, isOfThisRepository(copy));
        Map<String, Set<Integer>> turns = new HashMap<>();
        copy.forEachRow(row -> {
            if (!Arrays.deepEquals(change.apply(row).values(), row.values())) {
                Set<Integer> ofSession = turns.computeIfAbsent(row.sessionId(), _ -> new HashSet<>());
                if (row.table() == Table.TURN_RECORDS) {
                    ofSession.add(row.turnIndex());
                }
            }
        });
        return new ExpiringCopy(
                copy.id(),
                Objects.toString(copy.contents().copy().repository(), null),
                turns.size(),
                turns.values().stream().mapToInt(Set::size).sum());
    }

    /** Returns why some copies could not be changed. */
    List<String> run() {
        DataFolder data = new DataFolder(repository.environment());
        List<String> problems = new ArrayList<>();
        if (data.isEmpty()) {
            return problems;
        }
        try (FileMutex.Held _ = data.lock()) {
            String own = ownId();
            data.scrub(
                    copy -> copy.id().equals(own) || isOfAGoneClone(copy),
                    ForgottenHere.of(repository),
                    copy -> changeIn(copy, copy.id().equals(own) || isOfThisRepository(copy)),
                    problems::add);
        } catch (RekalException failure) {
            problems.add(RekalException.reason(failure));
        }
        return problems;
    }

    private String ownId() {
        return new CopyWriter(repository).own().map(CopyFolder::id).orElse("");
    }

    private boolean isOfAGoneClone(CopyFolder copy) {
        return copy.isGone() && Kinship.of(copy, repository) != Kinship.UNRELATED;
    }

    private boolean isOfThisRepository(CopyFolder copy) {
        return Kinship.of(copy, repository) == Kinship.SAME;
    }

    /** A copy that is only related may be another project's, made from the same template. It loses only sessions that are here too. */
    private UnaryOperator<LedgerRow> changeIn(CopyFolder copy, boolean isOfThisRepository) {
        Cutoff cutoff = new Cutoff(until);
        Set<String> concerned = new HashSet<>();
        copy.forEachRow(row -> {
            if (row.table() == Table.SESSION_RECORDS
                    && (isOfThisRepository || sessions.contains(row.sessionIdentity()))) {
                concerned.add(row.sessionId());
            }
            if (concerned.contains(row.sessionId())) {
                cutoff.add(row);
            }
        });
        return row -> cutoff.covers(row) ? row.expired() : row;
    }
}
