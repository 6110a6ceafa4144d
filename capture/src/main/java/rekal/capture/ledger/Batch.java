package rekal.capture.ledger;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one transaction. They are gathered in memory, and {@link #commit} writes all of them with their receipt, or none. */
public final class Batch {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final List<LedgerRow> records = new ArrayList<>();
    private final Map<String, FileState> states = new LinkedHashMap<>();
    private @Nullable String commit;
    private @Nullable String clone;
    private long pack;

    public void add(LedgerRow record) {
        records.add(record);
    }

    public void put(FileState state) {
        states.put(state.path(), state);
    }

    /** Takes out of its rows what the user has forgotten. */
    public void leaveOut(ForgottenHere forgotten, Ledger ledger) {
        List<LedgerRow> remains = forgotten.remainsOf(List.copyOf(records), ledger);
        records.clear();
        records.addAll(remains);
    }

    /** Names the commit that is its occasion. */
    public Batch at(@Nullable String sha) {
        commit = sha;
        return this;
    }

    /** Names the teammate's pack that it comes from. */
    public Batch from(String cloneId, long number) {
        clone = cloneId;
        pack = number;
        return this;
    }

    /** Writes the batch. One that only moves cursors gets no receipt. */
    public void commit(Ledger ledger, String kind, Instant time) {
        if (!records.isEmpty() || !states.isEmpty()) {
            ledger.transaction(() -> write(ledger, kind, time));
        }
    }

    private void write(Ledger ledger, String kind, Instant time) {
        long last = ledger.lastBatch();
        long number = records.isEmpty() ? last : last + 1;
        if (!records.isEmpty()) {
            Receipt.Origin origin = Receipt.Origin.of(ledger).getFirst();
            UUID[] salts = salts(records.size());
            List<SealedRow> rows = IntStream.range(0, records.size())
                    .mapToObj(seq -> SealedRow.of(records.get(seq), number, seq, salts[seq]))
                    .toList();
            long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, time);
            new Receipt(
                            number,
                            requireNonNullElse(clone, origin.cloneId()),
                            clone == null ? number : pack,
                            kind,
                            nanos / 1000,
                            nanos,
                            commit,
                            rows.size(),
                            last == 0 ? origin.hash() : ledger.fingerprint(last),
                            "")
                    .over(rows)
                    .insert(ledger);
            SealedRows.append(ledger, rows);
            ledger.remember(rows);
        }
        if (!states.isEmpty()) {
            ledger.execute("DELETE FROM checkpoint_state WHERE file_path IN " + Sql.LIST, Sql.list(states.keySet()));
            FileState.append(ledger, states.values(), number);
        }
    }

    /** Drawn at once, as each draw is a system call. */
    static UUID[] salts(int count) {
        ByteBuffer random = ByteBuffer.allocate(count * 2 * Long.BYTES);
        RANDOM.nextBytes(random.array());
        return Stream.generate(() -> new UUID(random.getLong(), random.getLong()))
                .limit(count)
                .toArray(UUID[]::new);
    }
}
