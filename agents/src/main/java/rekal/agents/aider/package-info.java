/**
 * Aider, whose one Markdown history lies in the work tree and holds every run. It has no settings for rekal, and cannot
 * resume one run.
 *
 * <p>May use {@code agents} and {@code agents.events}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.aider;

import org.jspecify.annotations.NullMarked;
