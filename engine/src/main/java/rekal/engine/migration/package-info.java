/**
 * Deals with data that release 0.1.0 wrote, and that today's rules would not have. Stored rows are sealed, so they are
 * not changed unasked: they are cleaned as they leave, and named by {@code status} until the user forgets them.
 *
 * <ul>
 *   <li>{@code MisreadRows} knows the turns in which 0.1.0 stored an agent's injected text or tool output as if someone
 *       had said it.
 *   <li>{@code Leftovers} finds those turns, the copies, the lines of output and the secrets that 0.1.0 kept, and text that was
 *       forgotten in another clone. It also serves when the user adds a pattern to {@code rekal.redact}.
 * </ul>
 *
 * <p>The other migrations need the insides of what they migrate, or are called from a module below this one:
 *
 * <ul>
 *   <li>{@code capture.ledger.Migration} brings a ledger of format 1 or 2 up to format 3 when it is opened. Early builds of
 *       0.1.0 wrote format 1. {@code Schema.EARLIER_VIEWS_HASHES} lets the views of 0.1.0 pass {@code verify}.
 *   <li>{@code ForgottenSecrets.vouch} adds a check of the key to the fingerprints that 0.1.0 wrote without one.
 *   <li>{@code Event.OnlyInOrder} marks the turns and calls that 0.1.0 did not read, so that reading a transcript again
 *       does not add them after later ones. {@code MissedTurns} and {@code MissedCalls} in {@code capture.ingest} give them a place.
 *   <li>{@code engine.share.Withdrawals} takes back the tool output and the unrelated talk that 0.1.0 shared.
 *   <li>{@code EarlierHooks} and {@code LargeFiles} in {@code engine.setup} undo what 0.1.0 did to git's hooks.
 * </ul>
 *
 * <p>May use the modules {@code agents} and {@code capture}.
 */
@NullMarked
package rekal.engine.migration;

import org.jspecify.annotations.NullMarked;
