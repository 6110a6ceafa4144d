/**
 * The copy of each clone's own conversations in the user's data folder, which outlasts the clone.
 *
 * <p>{@code CopyWriter} keeps one clone's copy up with its ledger. {@code DataFolder} has all of a user's copies, and
 * {@code Lineage} tells whether one is of the same repository. Bringing one back is an import, in {@code engine.share}.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.engine.copy;

import org.jspecify.annotations.NullMarked;
