package rekal.search.statement;

import java.util.List;
import java.util.Set;

/** Says what a statement does. An implementation must be safe for many threads. */
@FunctionalInterface
public interface Labeller {
    /** It may read all of the statement but its labels. */
    Set<Label> labelsOf(Statement statement);

    /** A text without its opening {@link Label#INTERJECTION}s, such as "Good catch!". */
    default String withoutInterjections(String text) {
        return text;
    }

    /** What a {@link Label#REVERSAL} gives up, such as "a fixed delay" in "backoff instead of a fixed delay". */
    default List<String> givenUpIn(String text) {
        return List.of();
    }

    /** The words for each thing that a text forbids or turns down. */
    default List<String> ruledOutIn(String text) {
        return List.of();
    }
}
