package rekal.capture.ledger;

import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;

/**
 * A row with its place in the ledger.
 *
 * @param seq its number within its batch, from 0
 * @param hash of the row as it was first written
 */
public record SealedRow(LedgerRow record, long batch, int seq, UUID salt, byte[] hash) {
    /** Where a row stands. */
    public record Place(long batch, long seq) {}

    static SealedRow of(LedgerRow record, long batch, int seq, UUID salt) {
        return new SealedRow(
                record, batch, seq, salt, new SealedRow(record, batch, seq, salt, new byte[0]).presentHash());
    }

    public Place place() {
        return new Place(batch, seq);
    }

    /** Whether it is as it was written, or as the {@link Erasure#remains} have it. */
    public boolean isSound(Map<Place, String> remains) {
        return remains.getOrDefault(place(), HexFormat.of().formatHex(hash))
                .equals(HexFormat.of().formatHex(presentHash()));
    }

    /** The hash of the row as it is now. */
    byte[] presentHash() {
        Canonical encoding =
                new Canonical().add(salt).add(record.table().label()).add(batch).add((long) seq);
        for (Object value : record.values()) {
            encoding.add(value);
        }
        return encoding.hash();
    }
}
