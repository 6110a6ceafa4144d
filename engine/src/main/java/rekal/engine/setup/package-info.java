/**
 * Puts rekal into git's hooks beside whatever is there, and takes it out again.
 *
 * <p>May use {@code engine.checkpoint}, and the module {@code capture}.
 */
@NullMarked
package rekal.engine.setup;

import org.jspecify.annotations.NullMarked;
