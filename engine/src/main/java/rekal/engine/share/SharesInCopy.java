package rekal.engine.share;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.copy.CopyFolder;
import rekal.engine.copy.CopyWriter;
import rekal.engine.copy.DataFolder;

/** Hands a clone's refs on to the clone that succeeds it, by way of its copy. Otherwise nobody could take back what it had shared. */
@API(status = INTERNAL)
public record SharesInCopy(Repository repository) {
    private static Path folderIn(CopyFolder copy) {
        return copy.folder().resolve("shares");
    }

    private String forgottenStamp() {
        return new ForgottenRecords(repository.environment().home()).stamp();
    }

    /** Call it after a push. */
    void keep(ShareState state) {
        keep(state, forgottenStamp(), _ -> true);
    }

    /** For refs that were written before the clone had a copy. What was forgotten by then is not known. */
    public void keepMissing() {
        ShareState.all(repository)
                .forEach(state -> keep(state, "", folder -> !Files.exists(folder.resolve(state.name()))));
    }

    /** A data folder that cannot be written is named by {@code status}, and fails no push. */
    private void keep(ShareState state, String stamp, Predicate<Path> isNeededIn) {
        DataFolder data = new DataFolder(repository.environment());
        try {
            if (!state.tip.equals(Tip.NONE) && !data.isEmpty()) {
                try (FileMutex.Held _ = data.lock()) {
                    new CopyWriter(repository)
                            .own()
                            .map(SharesInCopy::folderIn)
                            .filter(isNeededIn)
                            .ifPresent(folder -> {
                                // The address may have a password in it, and the folder's name is its hash.
                                ShareState kept = state.handedOnTo(folder);
                                kept.forgotten = stamp;
                                kept.save();
                            });
                }
            }
        } catch (RekalException _) {
            // The next push tries again.
        }
    }

    /** Takes over the refs of a clone that is gone, and whose rows are in the ledger by now. */
    void inherit(CopyFolder copy, Ledger ledger) {
        Path shares = Store.of(repository).shares();
        for (ShareState kept : ShareState.allIn(folderIn(copy))) {
            if (!Files.exists(shares.resolve(kept.name()))) {
                ShareState own = kept.handedOnTo(shares);
                own.url = addresses().filter(own::isOf).findFirst().orElse("");
                own.outdated =
                        !kept.forgotten.equals(forgottenStamp()) && hasLostText(ledger, own.rows(ShareState.Rows.SENT));
                own.save();
            }
        }
    }

    private Stream<String> addresses() {
        Optional<String> inUse = Remote.find(repository).map(Remote::url);
        return Stream.concat(inUse.stream(), repository.settings().remotes().values().stream());
    }

    private boolean hasLostText(Ledger ledger, Set<Long> sent) {
        ForgottenRecords.Known forgotten =
                ForgottenRecords.read(List.of(repository.environment().home()));
        return Stream.of(Table.TURN_RECORDS, Table.CALL_RECORDS)
                .flatMap(table -> SealedRows.all(ledger, table).stream())
                .map(SealedRow::record)
                .filter(row -> sent.contains(row.identity()))
                .anyMatch(row -> row.recordKey().filter(forgotten::lostText).isPresent());
    }
}
