/**
 * The user's side of a team's policy: what it asks in plain words, the yes, and what {@code status} says of it.
 *
 * <p>May use {@code engine.copy}, and the module {@code capture}.
 */
@NullMarked
package rekal.engine.policy;

import org.jspecify.annotations.NullMarked;
