package rekal.search.check;

import java.util.List;
import rekal.capture.git.ChangedFile;

/** The lines of code that one hunk removes and adds. */
record Hunk(ChangedFile file, ChangedFile.Hunk span, List<CodeLine> removed, List<CodeLine> added) {
    static List<Hunk> of(ChangedFile file) {
        return file.hunks().stream()
                .map(span -> new Hunk(
                        file,
                        span,
                        CodeLine.in(file.before(), span.oldStart(), span.oldEnd()),
                        CodeLine.in(file.after(), span.start(), span.end())))
                .toList();
    }

    /** Whether it takes out the marks of a merge conflict, and so chooses between two changes that were made already. */
    boolean resolvesAConflict() {
        return file.removedBy(span).stream().anyMatch(line -> line.startsWith("<<<<<<< "));
    }

    /** The number in the changed file where one of its removed lines stood. In a deleted file, the number of its first line. */
    int lineOf(CodeLine line) {
        if (file.after().isEmpty()) {
            return span.oldStart() + 1;
        }
        // A change of line ends or of indentation makes one hunk of many lines.
        boolean lineForLine = span.end() - span.start() == span.oldEnd() - span.oldStart();
        int offset = lineForLine ? line.place() - span.oldStart() : 0;
        return Math.min(span.start() + offset + 1, file.after().size());
    }
}
