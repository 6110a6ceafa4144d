/**
 * Proves that the ledger is whole, and takes secrets and old talk out of it.
 *
 * <p>May use {@code engine.checkpoint}, {@code engine.copy}, {@code engine.core}, {@code engine.migration} and
 * {@code engine.snapshot}, and the modules {@code agents}, {@code capture} and {@code index}.
 */
@NullMarked
package rekal.engine.integrity;

import org.jspecify.annotations.NullMarked;
