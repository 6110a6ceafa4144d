package rekal.search.report;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;

/**
 * A profile's commits in columns, without the hashes of their lines. That is all that a report adds up, and it is quick
 * to load. Commits, their changes of single files, and paths all go by numbers. A commit's changes are in the order of
 * its record.
 */
final class CommitTable {
    private static final int REVERT = 1;
    private static final int PARTIAL = 2;
    private static final int READ_AGAIN = 4;

    // For each commit. The offset and the length say where the profile has its record. Times are epoch seconds.
    final LongArrayList ids = new LongArrayList();
    final LongArrayList offsets = new LongArrayList();
    final IntArrayList lengths = new IntArrayList();
    final LongArrayList authored = new LongArrayList();
    final IntArrayList bases = new IntArrayList();
    /** The record that took its place when the commit was read again, or -1. */
    private final IntArrayList successors = new IntArrayList();

    private final IntArrayList flags = new IntArrayList();
    private final IntArrayList firstChanges = IntArrayList.from(0);

    // For each change. The last two count the lines that a record has the hashes of.
    final IntArrayList paths = new IntArrayList();
    final IntArrayList oldPaths = new IntArrayList();
    final IntArrayList added = new IntArrayList();
    final IntArrayList removed = new IntArrayList();
    final IntArrayList lines = new IntArrayList();
    final IntArrayList fixed = new IntArrayList();

    /** Triples of a fix's commit, its change, and a commit on whatever branch that had added one of the lines shortly before. */
    final IntArrayList fixes = new IntArrayList();

    final List<String> pathNames = new ArrayList<>();

    private final Map<String, Integer> pathNumbers = new HashMap<>();
    private final CommitNumbers commitNumbers = new CommitNumbers(ids);
    private final Columns columns = new Columns(
            List.of(ids, offsets, authored),
            List.of(
                    lengths,
                    bases,
                    successors,
                    flags,
                    firstChanges,
                    paths,
                    oldPaths,
                    added,
                    removed,
                    lines,
                    fixed,
                    fixes));

    void add(CommitRecord commit, long offset, int length) {

        long id = CommitGraph.idOf(commit.sha());
        int earlier = commit(id);
        if (earlier >= 0) {
            successors.set(earlier, ids.size());
        }
        ids.add(id);
        successors.add(-1);
        bases.add(commit.basis());
        offsets.add(offset);
        lengths.add(length);
        authored.add(commit.authored().getEpochSecond());
        flags.add((commit.revert() ? REVERT : 0) | (commit.partial() ? PARTIAL : 0) | (earlier >= 0 ? READ_AGAIN : 0));
        for (CommitRecord.Change file : commit.files()) {
            paths.add(number(file.path()));
            oldPaths.add(number(file.oldPath()));
            added.add(file.added());
            removed.add(file.removed());
            lines.add(file.lines().length);
            fixed.add(file.fixed().length);
        }
        firstChanges.add(paths.size());
    }

    private int number(String path) {
        return pathNumbers.computeIfAbsent(path, _ -> {
            pathNames.add(path);
            return pathNames.size() - 1;
        });
    }

    /** The newest record of a commit. Negative if it has none. */
    int commit(long id) {
        int number = commitNumbers.of(id);
        while (number >= 0 && successors.get(number) >= 0) {
            number = successors.get(number);
        }
        return number;
    }

    /** Negative if no commit has the path. */
    int path(String name) {
        return pathNumbers.getOrDefault(name, -1);
    }

    /** A commit's changes end where those of the next start. */
    int firstChange(int commit) {
        return firstChanges.get(commit);
    }

    IntStream changesOf(int commit) {
        return IntStream.range(firstChange(commit), firstChange(commit + 1));
    }

    boolean isRevert(int commit) {
        return (flags.get(commit) & REVERT) != 0;
    }

    boolean wasReadAgain(int commit) {
        return (flags.get(commit) & READ_AGAIN) != 0;
    }

    boolean isPartial(int commit) {
        return (flags.get(commit) & PARTIAL) != 0;
    }

    void write(DataOutput out) throws IOException {
        out.writeVInt(pathNames.size());
        for (String path : pathNames) {
            out.writeString(path);
        }
        columns.write(out);
    }

    static CommitTable read(DataInput in) throws IOException {
        CommitTable table = new CommitTable();
        for (int count = in.readVInt(); count > 0; count--) {
            table.number(in.readString());
        }
        table.columns.read(in);

        return table;
    }
}
