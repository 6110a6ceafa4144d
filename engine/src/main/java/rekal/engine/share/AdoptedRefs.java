package rekal.engine.share;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SyncedRows;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;

/** The refs of other clones that this one has taken over on one remote. {@code folder} is that of its {@link ShareState}. */
record AdoptedRefs(Path folder) {
    /** Where a ref and the ledger stood when they were last compared. The commit is empty if the ref was gone. */
    record Compared(String commit, ChainHead.Mark ledger) {
        /** Zero if the ledger has been replaced since. */
        long batchIn(Ledger present) {
            return ledger.isIn(present) ? ledger.batch() : 0;
        }
    }

    /** By the clone's id. */
    Map<String, Compared> all() {
        Map<String, Compared> refs = new TreeMap<>();
        JsonText.parse(SafeFiles.read(file())).fields().forEach((clone, saved) -> {
            ChainHead.Mark mark = new ChainHead.Mark(
                    saved.get("ledger").number("batch"), saved.get("ledger").text("hash"));
            refs.put(clone, new Compared(saved.text("commit"), mark));
        });
        return refs;
    }

    void put(String clone, Compared compared) {
        Map<String, Compared> refs = all();
        refs.put(clone, compared);
        UserState.writePrivately(file(), JsonText.write(refs) + "\n");
    }

    /** Whether any of them may still hold text that the ledger has lost. */
    boolean mayHoldLostText(Ledger ledger) {
        return all().entrySet().stream()
                .filter(ref -> Erasure.anySince(ledger, ref.getValue().batchIn(ledger)))
                .anyMatch(ref -> {
                    Set<Long> held = new ShareState(folder).heldBy(ref.getKey()).read();
                    return ErasedRows.since(
                                    SyncedRows.among(ledger, held),
                                    ref.getValue().batchIn(ledger))
                            .anyMatch(row -> ShareState.hasLeft(row, held));
                });
    }

    private Path file() {
        return folder.resolve("adopted");
    }
}
