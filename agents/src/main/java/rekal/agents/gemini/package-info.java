/**
 * Gemini CLI: where its transcripts lie, how they are read, its settings, and its command to resume a session.
 *
 * <p>May use {@code agents}, {@code agents.events}, {@code agents.hooks}, {@code agents.settings} and
 * {@code agents.writer}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.gemini;

import org.jspecify.annotations.NullMarked;
