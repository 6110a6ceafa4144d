package rekal.capture.ledger;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.store.Store;

/** A ledger that is opened for writing when it is first needed, so that work with nothing to do never starts DuckDB. */
public final class LedgerOnDemand implements AutoCloseable {
    private final Store store;
    private @Nullable Ledger ledger;

    public LedgerOnDemand(Store store) {
        this.store = store;
    }

    public Ledger get() {
        if (ledger == null) {
            ledger = Ledger.forWriting(store);
        }
        return ledger;
    }

    public Optional<Ledger> ifOpen() {
        return Optional.ofNullable(ledger);
    }

    @Override
    public void close() {
        if (ledger != null) {
            ledger.close();
        }
    }
}
