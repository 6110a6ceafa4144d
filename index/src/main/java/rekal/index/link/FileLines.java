package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.List;
import org.apiguardian.api.API;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/**
 * The hashes of a file's lines. A line is <em>distinct</em> if finding it shows that an edit survives, and
 * <em>common</em> if any file might have it.
 */
@API(status = INTERNAL)
public final class FileLines {
    /** A line of at least this weight is distinct, if the file has it only once. */
    private static final float DISTINCT = 0.4f;

    private final IntHashSet distinct = new IntHashSet();
    private final IntHashSet common = new IntHashSet();

    public FileLines(String path, String text) {
        text.lines()
                .flatMap(line -> LineVariants.code(path, Hashes.dense(line)).stream())
                .forEach(line -> {
                    float weight = LineWeights.weight(line);
                    for (String variant : LineVariants.of(line)) {
                        int hash = LineChanges.idOf(Hashes.text(variant));
                        if (weight < DISTINCT || (weight < 1 && (distinct.remove(hash) || common.contains(hash)))) {
                            common.add(hash);
                        } else {
                            distinct.add(hash);
                        }
                    }
                });
    }

    /** Also has each {@code written} line that a formatter has wrapped or joined in this file. */
    public FileLines(String path, String text, LongHashSet written) {
        this(path, text);
        if (Arrays.stream(written.toArray()).anyMatch(line -> !has(LineChanges.idOf(line)))) {
            WrittenLines.in(path, text, written).forEach(line -> {
                int hash = LineChanges.idOf(Hashes.text(line));
                if (!common.contains(hash)) {
                    (LineWeights.weight(line) < DISTINCT ? common : distinct).add(hash);
                }
            });
        }
    }

    /** Whether it has the line of some {@linkplain LineChanges#idOf id}, distinct or common. */
    public boolean has(int line) {
        return distinct.contains(line) || common.contains(line);
    }

    /**
     * The lines of some edits that these files still have. A common line, such as a brace, counts only if the edit's
     * nearest other line before or after it survives.
     */
    public static LongHashSet surviving(List<CodeChanges.Edit> edits, List<FileLines> files) {
        LongHashSet alive = new LongHashSet();
        for (CodeChanges.Edit edit : edits) {
            long[] lines = edit.lines();
            int last = -1;
            boolean lastAlive = false;
            for (int at = 0; at <= lines.length; at++) {
                boolean found = at < lines.length && has(files, lines[at], true);
                if (at == lines.length || found || !has(files, lines[at], false)) {
                    boolean allCommon = last < 0 && at == lines.length;
                    for (int between = last + 1; between < at && (found || lastAlive || allCommon); between++) {
                        alive.add(lines[between]);
                    }
                    if (found) {
                        alive.add(lines[at]);
                    }
                    last = at;
                    lastAlive = found;
                }
            }
        }
        return alive;
    }

    private static boolean has(List<FileLines> files, long line, boolean asDistinct) {
        for (FileLines file : files) {
            if ((asDistinct ? file.distinct : file.common).contains(LineChanges.idOf(line))) {
                return true;
            }
        }
        return false;
    }

    public static int distinctLines(List<CodeChanges.Edit> edits) {
        LongHashSet lines = new LongHashSet();
        edits.forEach(edit -> lines.addAll(edit.lines()));
        return lines.size();
    }
}
