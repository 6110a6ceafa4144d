/**
 * The backup: a whole ledger with its receipts as JSON Lines, which {@code export} writes and {@code import} reads. It is
 * written in the ledger's current format, and read in that and every earlier one.
 *
 * <p>May use {@code engine.integrity} and {@code engine.merge}, and the module {@code capture}.
 */
@NullMarked
package rekal.engine.backup;

import org.jspecify.annotations.NullMarked;
