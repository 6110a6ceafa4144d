/**
 * Sharing with teammates: pushes, syncs, and the packs that they carry.
 *
 * <p>{@code CommitStories} finds the turns behind some commits. {@code Gate} alone decides which rows may leave, and
 * {@code OutgoingRows} in what words; exports and digests reach both through {@code CommitTurns}. {@code Pusher} sends
 * the {@code UnsharedRows}, and takes back what {@code Withdrawals} finds; {@code PushedRows} keeps count of both.
 * {@code Syncer} adds teammates' packs. A {@code Bundle} has packs in a file, for a machine that cannot push, and
 * {@code BundleReader} adds those. {@code Adoptions} takes over the refs of those who have left, with an
 * {@code Adopter} for each.
 *
 * <p>May use {@code engine.checkpoint}, {@code engine.copy}, {@code engine.core}, {@code engine.integrity},
 * {@code engine.merge}, {@code engine.migration} and {@code engine.policy}, and the modules {@code agents},
 * {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.share;

import org.jspecify.annotations.NullMarked;
