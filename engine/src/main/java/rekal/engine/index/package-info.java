/**
 * Keeps the index, the links and the vectors open, and in step with the ledger. {@link rekal.engine.index.StoreCaches}
 * holds them for all callers of one store, and readers do not wait for one another.
 *
 * <p>May use {@code engine.checkpoint} and {@code engine.model}, and the modules {@code capture}, {@code index},
 * {@code models} and {@code search}.
 */
@NullMarked
package rekal.engine.index;

import org.jspecify.annotations.NullMarked;
