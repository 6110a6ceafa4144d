package rekal.capture.ledger;

import java.util.List;

/** Lets tests run their own SQL on an open ledger, which the product's code outside this package cannot. */
public final class LedgerProbe {
    private LedgerProbe() {}

    public static List<String> texts(Ledger ledger, String sql) {
        return ledger.select(sql, row -> row.text(1));
    }
}
