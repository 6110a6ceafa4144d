/**
 * Snapshots of the work tree, each tied to a moment of the conversation.
 *
 * <p>May use {@code engine.core}, and the modules {@code capture} and {@code search}.
 */
@NullMarked
package rekal.engine.snapshot;

import org.jspecify.annotations.NullMarked;
