package rekal.search.why;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import rekal.capture.git.Blame;
import rekal.capture.ledger.StoredNote;

/** Tells which of some notes cover the lines of one place. For one thread. */
final class NoteCoverage {
    /**
     * How a note lies on the lines in question.
     *
     * @param width how many lines its narrowest range on them had
     * @param lines how many of them it covers
     */
    record Cover(int width, int lines, boolean earlier) {}

    private record CommitFile(String commit, String path) {
        static CommitFile of(StoredNote note, StoredNote.Anchor anchor) {
            return new CommitFile(String.valueOf(note.commit()), anchor.path());
        }
    }

    private final CodePlace code;
    private final Map<CommitFile, List<StoredNote.Anchor>> inTheFile = new HashMap<>();
    private final AnchorFinder finder;

    /** {@code homes} gives a file with all the files that its lines may have moved to. */
    NoteCoverage(CodePlace code, List<StoredNote> notes, Function<String, List<String>> homes) {
        this.code = code;
        for (StoredNote note : notes) {
            for (StoredNote.Anchor anchor : note.lines()) {
                if (code.otherPaths().contains(anchor.path())
                        || homes.apply(anchor.path()).contains(code.path())) {
                    inTheFile
                            .computeIfAbsent(CommitFile.of(note, anchor), _ -> new ArrayList<>())
                            .add(anchor);
                }
            }
        }
        finder = new AnchorFinder(
                code, inTheFile.values().stream().flatMap(List::stream).toList());
    }

    /** {@code trusted} says that the note is of the work that wrote these lines, so that even a common line may be its own. */
    Optional<Cover> of(StoredNote note, boolean trusted) {
        BitSet all = new BitSet();
        int width = Integer.MAX_VALUE;
        for (StoredNote.Anchor anchor : note.lines()) {
            List<StoredNote.Anchor> siblings = inTheFile.get(CommitFile.of(note, anchor));
            BitSet lines = siblings == null ? new BitSet() : askedLinesOf(note, anchor, siblings, trusted);
            if (!lines.isEmpty()) {
                all.or(lines);
                width = Math.min(width, anchor.last() - anchor.first() + 1);
            }
        }
        return all.isEmpty() ? Optional.empty() : Optional.of(new Cover(width, all.cardinality(), code.earlier()));
    }

    private BitSet askedLinesOf(
            StoredNote note, StoredNote.Anchor anchor, List<StoredNote.Anchor> siblings, boolean trusted) {
        BitSet lines = finder.linesOf(anchor, siblings, trusted);
        // While the note's own commit is blamed, git knows exactly where the line stood.
        for (Blame line : code.blames()) {
            if (line.commit() != null && line.commit().equals(note.commit())) {
                boolean within = line.path().equals(anchor.path())
                        && line.numberThen() >= anchor.first()
                        && line.numberThen() <= anchor.last();
                lines.set(
                        line.number(),
                        within && (lines.get(line.number()) || finder.isLikeALineOf(anchor, line.number())));
            }
        }
        lines.clear(0, code.first());
        lines.clear(code.last() + 1, Math.max(code.last() + 1, lines.length()));
        return lines;
    }

    /** Whether a note is on a line like the first of these, in any file. */
    boolean hasATwin(StoredNote note) {
        return note.lines().stream().anyMatch(anchor -> finder.isLikeALineOf(anchor, code.first()));
    }
}
