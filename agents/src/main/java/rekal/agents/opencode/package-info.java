/**
 * OpenCode: where its transcripts lie, how they are read, its settings, and its command to resume a session. It has had
 * three generations of storage, which can lie side by side. Its fork Kilo stores sessions in the same way, and so
 * is read here too.
 *
 * <p>May use {@code agents}, {@code agents.events}, {@code agents.hooks}, {@code agents.settings} and
 * {@code agents.writer}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.opencode;

import org.jspecify.annotations.NullMarked;
