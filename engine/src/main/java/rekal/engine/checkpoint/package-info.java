/**
 * From a commit to the index: the queue that hooks write, and the checkpoint that empties it.
 *
 * <p>May use {@code engine.copy}, and the modules {@code capture}, {@code agents} and {@code index}.
 */
@NullMarked
package rekal.engine.checkpoint;

import org.jspecify.annotations.NullMarked;
