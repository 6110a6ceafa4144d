/**
 * Lists commits with their sessions, from the ledger's checkpoints and from the links.
 *
 * <p>May use {@code engine.core}, and the modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.log;

import org.jspecify.annotations.NullMarked;
