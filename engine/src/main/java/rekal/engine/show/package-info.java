/**
 * Reads a session, or a part of one, from the ledger.
 *
 * <p>May use {@code engine.core}, and the modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.show;

import org.jspecify.annotations.NullMarked;
