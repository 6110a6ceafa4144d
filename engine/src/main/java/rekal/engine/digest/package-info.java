/**
 * Chooses the turns that a digest stands for.
 *
 * <p>May use {@code engine.core}, {@code engine.notes}, {@code engine.search}, {@code engine.share},
 * {@code engine.show} and {@code engine.source}, and the modules {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.digest;

import org.jspecify.annotations.NullMarked;
