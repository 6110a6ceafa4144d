package rekal.search.statement;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Set;
import org.apiguardian.api.API;

/** Says what a statement does. An implementation must be safe for many threads. */
@API(status = INTERNAL)
@FunctionalInterface
public interface Labeller {
    /** It may read all of the statement but its labels. */
    Set<Label> labelsOf(Statement statement);
}
