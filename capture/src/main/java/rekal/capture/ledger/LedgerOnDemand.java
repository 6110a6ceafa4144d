package rekal.capture.ledger;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.store.Store;

/** A ledger that is opened for writing when it is first needed, so that work with nothing to do never starts DuckDB. */
@API(status = INTERNAL)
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
