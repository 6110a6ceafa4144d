package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A session's rows of {@code rewinds}, and the turns that they leave rewound.
 *
 * <p>A row takes back the turns from {@code first_turn} to {@code last_turn}. One whose first turn is the greater
 * restores those from {@code last_turn} up to, but without, {@code first_turn}. A turn is rewound while more rows take
 * it back than restore it, so the order in which a teammate gets the rows does not matter. The view {@code turns} counts
 * in the same way.
 */
public final class Rewinds {
    private record Row(int firstTurn, int lastTurn) {}

    private final List<Row> rows = new ArrayList<>();

    public static Rewinds of(List<LedgerRow> stored) {
        Rewinds rewinds = new Rewinds();
        stored.forEach(row -> rewinds.add(row.firstTurn(), row.lastTurn()));
        return rewinds;
    }

    void add(int firstTurn, int lastTurn) {
        rows.add(new Row(firstTurn, lastTurn));
    }

    /** The stretches of rewound turns, in order. */
    List<Sessions.Rewind> ranges() {
        Map<Integer, Integer> changes = new TreeMap<>();
        for (Row row : rows) {
            boolean restores = row.firstTurn > row.lastTurn;
            changes.merge(row.firstTurn, 1, Integer::sum);
            changes.merge(restores ? row.lastTurn : row.lastTurn + 1, -1, Integer::sum);
        }
        List<Sessions.Rewind> ranges = new ArrayList<>();
        int count = 0;
        int start = 0;
        for (Map.Entry<Integer, Integer> change : changes.entrySet()) {
            int next = count + change.getValue();
            if (count <= 0) {
                start = change.getKey();
            } else if (next <= 0) {
                ranges.add(new Sessions.Rewind(start, change.getKey() - 1));
            }
            count = next;
        }
        return ranges;
    }

    /** The indexes of the rewound turns. */
    public BitSet turns() {
        BitSet turns = new BitSet();
        ranges().forEach(range -> turns.set(range.firstTurn(), range.lastTurn() + 1));
        return turns;
    }

    /** Adds the rows after which exactly these turns are rewound. */
    public void changeTo(BitSet wanted, String sessionId, Batch batch) {
        // Rows may overlap, so one more need not be enough.
        for (BitSet now = turns(); !now.equals(wanted); now = turns()) {
            BitSet wrong = (BitSet) wanted.clone();
            wrong.xor(now);
            int start = wrong.nextSetBit(0);
            int end = start + 1;
            while (wrong.get(end) && wanted.get(end) == wanted.get(start)) {
                end++;
            }
            Row row = wanted.get(start) ? new Row(start, end - 1) : new Row(end, start);
            batch.add(NewRows.rewind(sessionId, row.firstTurn, row.lastTurn, Collections.frequency(rows, row)));
            rows.add(row);
        }
    }
}
