/**
 * All that leaves a clone or comes into it: pushes, syncs, exports and imports, with their formats.
 *
 * <p>{@code CommitStories} finds the turns behind some commits. {@code Gate} alone decides which rows may leave.
 * {@code Merger} adds another ledger's rows to this one.
 *
 * <p>May use {@code engine.checkpoint}, {@code engine.copy}, {@code engine.core}, {@code engine.integrity},
 * {@code engine.show} and {@code engine.why}, and the modules {@code agents}, {@code capture}, {@code index} and
 * {@code search}.
 */
@NullMarked
package rekal.engine.share;

import org.jspecify.annotations.NullMarked;
