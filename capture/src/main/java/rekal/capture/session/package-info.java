/**
 * The records of a conversation in a form that is the same for every agent, and the hashes that name them.
 * {@link rekal.capture.session.Event} is what a reader hands to a capture.
 *
 * <p>May use no other package of rekal.
 */
@NullMarked
package rekal.capture.session;

import org.jspecify.annotations.NullMarked;
