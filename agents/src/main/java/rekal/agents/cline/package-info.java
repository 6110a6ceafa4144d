/**
 * Cline: where its conversations lie, how they are read, and its command to resume one. It calls them sessions today,
 * and called them tasks in an older layout.
 *
 * <p>May use {@code agents} and {@code agents.events}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.cline;

import org.jspecify.annotations.NullMarked;
