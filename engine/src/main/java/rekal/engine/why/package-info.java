/**
 * Answers {@code why}: it reads the target, has git blame its lines, and fetches the turns of the sessions that are
 * linked to them.
 *
 * <p>May use {@code engine.checkpoint} and {@code engine.index}, and the modules {@code capture}, {@code index} and
 * {@code search}.
 */
@NullMarked
package rekal.engine.why;

import org.jspecify.annotations.NullMarked;
