/** Proves that the ledger is whole, and takes secrets out of it. */
@NullMarked
package rekal.engine.integrity;

import org.jspecify.annotations.NullMarked;
