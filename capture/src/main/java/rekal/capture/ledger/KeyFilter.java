package rekal.capture.ledger;

import java.io.IOException;
import java.util.Collection;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import rekal.capture.store.CacheFile;

/**
 * A Bloom filter of the ledger's record keys. The ledger has no index, so without it each capture would scan all keys to learn that
 * its few are new.
 *
 * <p>It is a cache. It names the batch that it reaches, by that batch's receipt, and later batches are added whenever it is read.
 */
final class KeyFilter {
    private static final int FORMAT = 1;

    /** For more keys than this, one scan of the ledger costs little beside writing them. */
    private static final int MOST_ASKED = 5_000;

    /** With so many bits and probes, one new key in 25,000 is taken for a known one when the filter is full. */
    private static final int BITS_A_KEY = 24;

    private static final int PROBES = 8;

    /** So many keys are read from the ledger again rather than saved. */
    private static final int UNSAVED = 500;

    private static final String KEYS = Stream.of(
                    "turn_records",
                    "usage_records",
                    "call_records",
                    "result_records",
                    "diagnostic_records",
                    "rewinds",
                    "repeats")
            .map(table -> "SELECT record_key FROM " + table + " WHERE batch > $1 AND record_key IS NOT NULL")
            .collect(Collectors.joining(" UNION ALL "));

    private final byte[] bits;
    private final long batch;
    private final String receipt;
    private long count;

    private KeyFilter(byte[] bits, long batch, String receipt, long count) {
        this.bits = bits;
        this.batch = batch;
        this.receipt = receipt;
        this.count = count;
    }

    /** Leaves out keys that the ledger surely does not have. */
    static Collection<UUID> possiblyKnown(Ledger ledger, Collection<UUID> keys) {
        if (keys.isEmpty() || keys.size() > MOST_ASKED) {
            return keys;
        }
        CacheFile file = new CacheFile(ledger.store().recordKeys(), FORMAT);
        KeyFilter filter = file.read(KeyFilter::read)
                .filter(kept ->
                        kept.count * BITS_A_KEY <= kept.size() && kept.receipt.equals(ledger.fingerprint(kept.batch)))
                .orElseGet(() -> emptyFor(ledger));
        long saved = filter.count;
        ledger.forEach(KEYS, row -> filter.add(row.key(1)), filter.batch);
        if (filter.count - saved > UNSAVED) {
            long last = ledger.lastBatch();
            file.write(new KeyFilter(filter.bits, last, ledger.fingerprint(last), filter.count)::write);
        }
        return keys.stream().filter(filter::mayHave).toList();
    }

    private static KeyFilter emptyFor(Ledger ledger) {
        long room = ledger.number("SELECT count(*) FROM (" + KEYS + ")", -1L) * 3 / 2 + UNSAVED;
        return new KeyFilter(new byte[Math.toIntExact(room * BITS_A_KEY / Byte.SIZE)], -1, "", 0);
    }

    private long size() {
        return (long) bits.length * Byte.SIZE;
    }

    private long bit(UUID key, int probe) {
        return Math.floorMod(
                mixed(key.getMostSignificantBits() + probe) ^ mixed(key.getLeastSignificantBits() - probe), size());
    }

    /** An agent's ids need not be random. */
    private static long mixed(long value) {
        return Long.rotateLeft(value * 0x9E3779B97F4A7C15L, 29) * 0xBF58476D1CE4E5B9L;
    }

    private void add(UUID key) {
        count++;
        for (int probe = 0; probe < PROBES; probe++) {
            long bit = bit(key, probe);
            bits[(int) (bit / Byte.SIZE)] |= (byte) (1 << (bit % Byte.SIZE));
        }
    }

    private boolean mayHave(UUID key) {
        return IntStream.range(0, PROBES)
                .mapToLong(probe -> bit(key, probe))
                .allMatch(bit -> (bits[(int) (bit / Byte.SIZE)] >> (bit % Byte.SIZE) & 1) != 0);
    }

    private void write(DataOutput out) throws IOException {
        out.writeVInt(bits.length);
        out.writeBytes(bits, bits.length);
        out.writeLong(batch);
        out.writeString(receipt);
        out.writeLong(count);
    }

    private static KeyFilter read(DataInput in) throws IOException {
        byte[] bits = new byte[in.readVInt()];
        in.readBytes(bits, 0, bits.length);
        return new KeyFilter(bits, in.readLong(), in.readString(), in.readLong());
    }
}
