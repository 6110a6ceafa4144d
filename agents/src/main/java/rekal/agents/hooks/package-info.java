/**
 * What agents' hooks have in common: the events that rekal acts on, and the dialect that several agents share.
 *
 * <p>May use {@code agents.events} and {@code agents.settings}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.hooks;

import org.jspecify.annotations.NullMarked;
