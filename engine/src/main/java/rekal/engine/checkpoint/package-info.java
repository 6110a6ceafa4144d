/** From a commit to the index: the queue that hooks write, and the checkpoint that empties it. */
@NullMarked
package rekal.engine.checkpoint;

import org.jspecify.annotations.NullMarked;
