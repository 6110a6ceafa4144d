package rekal.search.why;

import java.util.List;
import java.util.Set;

/**
 * What tells which notes are about some code.
 *
 * @param writers all the families that wrote it, or an earlier form of it
 * @param commits those that it was written for
 * @param uncommitted whether some of it is in no commit yet
 * @param places today's first, and then those of its earlier forms. None if commits are asked about
 */
public record NoteEvidence(Set<Integer> writers, Set<String> commits, boolean uncommitted, List<CodePlace> places) {
    boolean isOfOneLine() {
        return !places.isEmpty()
                && places.getFirst().first() == places.getFirst().last();
    }
}
