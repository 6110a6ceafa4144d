/**
 * Keeps the index, the links and the vectors open, and in step with the ledger. {@link rekal.engine.index.StoreCaches}
 * holds them for all callers of one store, and readers do not wait for one another.
 *
 * <p>May use {@code engine.checkpoint}, {@code engine.model} and {@code engine.recall}, and the modules
 * {@code capture}, {@code models}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.index;

import org.jspecify.annotations.NullMarked;
