/**
 * Kiro's command line and its editor: where its transcripts lie, how they are read, its settings, and its command to
 * resume a session.
 *
 * <p>May use {@code agents}, {@code agents.events}, {@code agents.hooks} and {@code agents.settings}, and the module
 * {@code capture}.
 */
@NullMarked
package rekal.agents.kiro;

import org.jspecify.annotations.NullMarked;
