package rekal.engine.share;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.copy.CopyFolder;
import rekal.engine.copy.SharedRef;

/** Lets a clone take over the refs of one that is gone. Otherwise nobody could take back what that one had shared. */
public record InheritedRefs(Repository repository) {
    /** Call it once the copy's rows are in the ledger. A remote that this clone has used itself is passed over. */
    public void takeFrom(CopyFolder copy, Ledger ledger) {
        Path shares = Store.of(repository).shares();
        String stamp = new ForgottenRecords(repository.environment().home()).stamp();
        for (Path folder : SafeFiles.list(copy.shares())) {
            SharedRef ref = new SharedRef(folder);
            if (!Files.exists(ref.placeIn(shares))) {
                boolean hasForgotten = !ref.forgottenStamp().equals(stamp);
                boolean outdated = lostText(ledger, new ShareState(folder), hasForgotten);
                ref.copyTo(shares, Map.of("url", addressOf(ref.placeIn(shares)), "outdated", outdated));
            }
        }
    }

    /** The address whose state a folder is for. Empty if this clone has no such remote. */
    private String addressOf(Path state) {
        Optional<String> inUse = Remote.find(repository).map(Remote::url);
        return Stream.concat(inUse.stream(), repository.settings().remotes().values().stream())
                .filter(address -> ShareState.folderOf(repository, address).equals(state))
                .findFirst()
                .orElse("");
    }

    private boolean lostText(Ledger ledger, ShareState state, boolean hasForgotten) {
        ForgottenHere forgotten = ForgottenHere.of(repository);
        Set<Long> sent = state.rows(ShareState.Rows.SENT);
        return Stream.of(Table.TURN_RECORDS, Table.CALL_RECORDS, Table.NOTE_RECORDS, Table.NOTE_CORRECTIONS)
                .flatMap(table -> SealedRows.all(ledger, table).stream())
                .map(SealedRow::record)
                .filter(row -> sent.contains(row.identity()))
                .anyMatch(row -> row.isExpired() || (hasForgotten && forgotten.lostText(row)));
    }
}
