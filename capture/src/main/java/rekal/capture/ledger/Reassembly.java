package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import rekal.capture.Progress;
import rekal.capture.store.Store;

/** Puts a ledger together from receipts and rows that are sealed already. */
public final class Reassembly {
    private static final int ROWS_AT_A_TIME = 20_000;

    /** Passes each batch, oldest first. */
    public interface Source {
        void forEach(BiConsumer<Receipt, List<SealedRow>> reader);
    }

    private Reassembly() {}

    /** Returns what is wrong with the result. Only if nothing is does it take the ledger's place. Hold the store's lock. */
    public static List<String> run(Store store, Receipt.Origin origin, Source source) {
        List<String> problems = new ArrayList<>();
        LedgerFile.foldLog(store);
        LedgerFile.replaceWithNew(store, ledger -> {
            ledger.transaction(() -> {
                origin.insert(ledger);
                List<SealedRow> waiting = new ArrayList<>();
                source.forEach((receipt, rows) -> {
                    receipt.insert(ledger);
                    waiting.addAll(rows);
                    if (waiting.size() >= ROWS_AT_A_TIME) {
                        SealedRows.append(ledger, waiting);
                        waiting.clear();
                    }
                });
                SealedRows.append(ledger, waiting);
            });
            problems.addAll(Audit.of(ledger, Progress.NONE));
            return problems.isEmpty();
        });
        return problems;
    }
}
