package rekal.engine.integrity;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
    /** Returns why some copies could not be changed. */
    List<String> run() {
        DataFolder data = new DataFolder(repository.environment());
        List<String> problems = new ArrayList<>();
        if (data.isEmpty()) {
            return problems;
        }
        try (FileMutex.Held _ = data.lock()) {
            String own = new CopyWriter(repository).own().map(CopyFolder::id).orElse("");
            data.scrub(
                    copy -> copy.id().equals(own)
                            || (copy.isGone() && Kinship.of(copy, repository) != Kinship.UNRELATED),
                    ForgottenHere.of(repository),
                    copy -> changeIn(copy, copy.id().equals(own) || Kinship.of(copy, repository) == Kinship.SAME),
                    problems::add);
        } catch (RekalException failure) {
            problems.add(RekalException.reason(failure));
        }
        return problems;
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
