package rekal.capture.ledger;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code batches}: one link of the chain.
 *
 * @param cloneId with {@code number}, this clone and the batch's own number, or a teammate's clone and the batch's last pack
 * @param micros its time as the {@code ts} column has it
 * @param previous the hash of the receipt before, or of the ledger's {@link Origin}
 */
public record Receipt(
        long batch,
        String cloneId,
        long number,
        String kind,
        long micros,
        long nanos,
        @Nullable String commit,
        long rows,
        String previous,
        String hash) {
    /** The row of {@code ledger_info}. */
    public record Origin(String cloneId, long micros) {
        /** A sound ledger has one. */
        public static List<Origin> of(Ledger ledger) {
            return ledger.select(
                    "SELECT clone_id, epoch_us(created_at) FROM ledger_info WHERE format > 0",
                    row -> new Origin(row.text(1), row.number(2)));
        }

        void insert(Ledger ledger) {
            ledger.execute(
                    "INSERT INTO ledger_info VALUES (?, ?, make_timestamp(?::BIGINT))", Ledger.FORMAT, cloneId, micros);
        }

        public String hash() {
            return new Canonical().add(cloneId).add(micros).hex();
        }
    }

    /** Oldest first. */
    public static List<Receipt> all(Ledger ledger) {
        return where(ledger, "true");
    }

    public static List<Receipt> after(Ledger ledger, long batch) {
        return where(ledger, "batch > " + batch);
    }

    /** The time of the last of the batches that a query gives. */
    static Optional<Instant> timeOfLast(Ledger ledger, String batches, Object... parameters) {
        return ledger
                .select(
                        "SELECT epoch_ms(ts) FROM batches WHERE batch IN (" + batches + ") ORDER BY batch DESC LIMIT 1",
                        row -> Instant.ofEpochMilli(row.number(1)),
                        parameters)
                .stream()
                .findFirst();
    }

    private static List<Receipt> where(Ledger ledger, String condition) {
        return ledger.select(
                "SELECT * REPLACE (epoch_us(ts) AS ts) FROM batches WHERE " + condition + " ORDER BY batch",
                row -> new Receipt(
                        row.number(1),
                        row.text(2),
                        row.number(3),
                        row.text(4),
                        row.number(5),
                        row.number(6),
                        row.textOrNull(7),
                        row.number(8),
                        row.text(9),
                        row.text(10)));
    }

    /** This receipt with the hash that it has for these rows, which are in their order. */
    public Receipt over(List<SealedRow> sealed) {
        Canonical encoding = new Canonical()
                .add(previous)
                .add(batch)
                .add(cloneId)
                .add(number)
                .add(kind)
                .add(micros)
                .add(nanos)
                .add(commit)
                .add(rows);
        sealed.forEach(row -> encoding.add(row.hash()));
        return new Receipt(batch, cloneId, number, kind, micros, nanos, commit, rows, previous, encoding.hex());
    }

    void insert(Ledger ledger) {
        ledger.execute(
                "INSERT INTO batches VALUES (?, ?, ?, ?, make_timestamp(?::BIGINT), ?, nullif(?, ''), ?, ?, ?)",
                batch,
                cloneId,
                number,
                kind,
                micros,
                nanos,
                requireNonNullElse(commit, ""),
                rows,
                previous,
                hash);
    }
}
