/**
 * Answers {@code why}: it reads the target, has git blame its lines, traces them to sessions, and has their reasons
 * weighed.
 *
 * <p>May use {@code engine.core}, {@code engine.notes} and {@code engine.trace}, and the modules {@code capture},
 * {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.why;

import org.jspecify.annotations.NullMarked;
