/** Snapshots of the work tree, each tied to a moment of the conversation. */
@NullMarked
package rekal.engine.snapshot;

import org.jspecify.annotations.NullMarked;
