/**
 * Chooses the turns that a digest stands for, and runs the user's writer.
 *
 * <p>May use {@code engine.index}, {@code engine.recall}, {@code engine.search}, {@code engine.share} and
 * {@code engine.show}, and the modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.digest;

import org.jspecify.annotations.NullMarked;
