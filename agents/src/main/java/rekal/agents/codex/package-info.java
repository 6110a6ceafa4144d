/**
 * Codex: where its transcripts lie, how they are read, its settings, and its command to resume a session. Codex calls a
 * transcript a <em>rollout</em>.
 *
 * <p>May use {@code agents}, {@code agents.demo}, {@code agents.events}, {@code agents.hooks}, {@code agents.settings}
 * and {@code agents.writer}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.codex;

import org.jspecify.annotations.NullMarked;
