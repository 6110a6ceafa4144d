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

    /** The number of its first line in the changed file. In a deleted file, the number that it had. */
    int line() {
        return file.after().isEmpty()
                ? span.oldStart() + 1
                : Math.min(span.start() + 1, file.after().size());
    }
}
