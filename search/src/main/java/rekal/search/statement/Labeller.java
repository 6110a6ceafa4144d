package rekal.search.statement;

import java.util.Set;

/** Says what a statement does. An implementation must be safe for many threads. */
@FunctionalInterface
public interface Labeller {
    /** It may read all of the statement but its labels. */
    Set<Label> labelsOf(Statement statement);
}
