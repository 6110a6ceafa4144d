package rekal.search.report;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;

/**
 * Finds a commit's position in a list of ids. Most runs ask for neighbours in order, and for a few others, so the list
 * is scanned at first. A hash table takes longer to fill than the rest of a report takes, and is built only after many
 * scans.
 */
final class CommitNumbers {
    private static final int MOST_SCANS = 40;

    private final LongArrayList ids;
    private final LongIntHashMap table = new LongIntHashMap();
    private int inTable;
    private int scans;
    private int last;

    /** The list may grow. */
    CommitNumbers(LongArrayList ids) {
        this.ids = ids;
    }

    /** Negative if the list does not have it. */
    int of(long id) {
        if (last > 0 && ids.get(last - 1) == id) {
            return --last;
        }
        if (scans < MOST_SCANS) {
            scans++;
            last = ids.lastIndexOf(id);
        } else {
            table.ensureCapacity(ids.size());
            for (; inTable < ids.size(); inTable++) {
                table.put(ids.get(inTable), inTable);
            }
            last = table.getOrDefault(id, -1);
        }
        return last;
    }
}
