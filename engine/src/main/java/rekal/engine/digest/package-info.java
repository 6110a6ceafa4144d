/**
 * Chooses the turns that a digest stands for: a whole session, or those that led to a commit.
 *
 * <p>May use {@code engine.index}, {@code engine.recall}, {@code engine.show} and {@code engine.why}, and the
 * modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.digest;

import org.jspecify.annotations.NullMarked;
