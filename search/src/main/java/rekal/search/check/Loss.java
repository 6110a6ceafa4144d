package rekal.search.check;

import java.util.List;
import java.util.Set;
import rekal.capture.git.ChangedFile;
import rekal.search.why.Declarations;

/**
 * Some lines, close together, whose effect a change takes out or alters.
 *
 * @param terms those of their words that nothing in their place has
 */
record Loss(Hunk hunk, Kind kind, List<CodeLine> lines, Set<String> terms) {
    /** What became of the lines, the mildest first. */
    enum Kind {
        /** Other code stands in their place. */
        REWRITTEN,
        /** The line is there, with another value, the opposite test or a condition left out. */
        ALTERED,
        /** Nothing stands in their place. */
        DELETED
    }

    ChangedFile file() {
        return hunk.file();
    }

    /** Whether a whole function or type goes. That changes nothing by itself: the lines that used it do. */
    boolean isOfADeclaration() {
        return kind != Kind.ALTERED
                && hunk.removed().size() > 1
                && Declarations.blockIn(lines.getFirst().text()).isPresent()
                && hunk.added().stream()
                        .noneMatch(line -> Declarations.blockIn(line.text()).isPresent());
    }

    /** The number of the first line, in the file as it was. */
    int first() {
        return lines.getFirst().place() + 1;
    }

    int last() {
        return lines.getLast().place() + 1;
    }
}
