/**
 * Pi: where its sessions lie, how they are read, and its command to resume one.
 *
 * <p>May use {@code agents} and {@code agents.events}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.pi;

import org.jspecify.annotations.NullMarked;
