/**
 * Answers agents' hooks, and keeps track of what was said to each session.
 *
 * <p>May use {@code engine.check}, {@code engine.checkpoint}, {@code engine.digest}, {@code engine.core} and {@code engine.setup}, and the
 * modules {@code agents}, {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.hook;

import org.jspecify.annotations.NullMarked;
