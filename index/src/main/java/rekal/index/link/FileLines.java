package rekal.index.link;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.List;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;

/** The lines of a file, by hash. */
final class FileLines {
    /** A line that a file has once tells whose it is from this weight on. */
    private static final float DISTINCT = 0.4f;

    private final LongHashSet distinct = new LongHashSet();
    private final LongHashSet common = new LongHashSet();

    FileLines(String path, String text) {
        text.lines()
                .flatMap(line -> LineVariants.code(path, Hashes.dense(line)).stream())
                .forEach(line -> {
                    float weight = LineWeights.weight(line);
                    for (String spelling : LineVariants.of(line)) {
                        long hash = Hashes.text(spelling);
                        if (weight < DISTINCT || (weight < 1 && (distinct.remove(hash) || common.contains(hash)))) {
                            common.add(hash);
                        } else {
                            distinct.add(hash);
                        }
                    }
                });
    }

    /** Also with those of some written lines that a formatter has broken or joined. */
    FileLines(String path, String text, LongHashSet written) {
        this(path, text);
        if (Arrays.stream(written.toArray()).anyMatch(line -> !distinct.contains(line) && !common.contains(line))) {
            WrittenLines.in(path, text, written).forEach(line -> {
                long hash = Hashes.text(line);
                if (!common.contains(hash)) {
                    (LineWeights.weight(line) < DISTINCT ? common : distinct).add(hash);
                }
            });
        }
    }

    /**
     * The lines of some edits that these files have. A brace is in every file, so such a line counts only if the nearest
     * line before or after it that is not so common does.
     */
    static LongHashSet surviving(List<CodeChanges.Edit> edits, List<FileLines> files) {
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
            if ((asDistinct ? file.distinct : file.common).contains(line)) {
                return true;
            }
        }
        return false;
    }

    static int distinctLines(List<CodeChanges.Edit> edits) {
        LongHashSet lines = new LongHashSet();
        edits.forEach(edit -> lines.addAll(edit.lines()));
        return lines.size();
    }
}
