/**
 * Tells how to go on with a session: its agent's own command, or a brief that any agent can start from.
 *
 * <p>May use {@code engine.core}, {@code engine.digest} and {@code engine.show}, and the modules {@code agents},
 * {@code capture} and {@code search}.
 */
@NullMarked
package rekal.engine.resume;

import org.jspecify.annotations.NullMarked;
