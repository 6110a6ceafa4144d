/**
 * The copy of each clone's own conversations in the user's data folder, which outlasts the clone.
 *
 * <p>{@code CopyWriter} keeps one clone's copy up with its ledger. {@code DataFolder} has all of a user's copies, and
 * {@code Lineage} tells whether one is of the same repository. {@code engine.restore} brings one back.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.engine.copy;

import org.jspecify.annotations.NullMarked;
