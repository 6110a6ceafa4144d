/**
 * Antigravity, as an editor and as a command: where its transcripts lie, how they are read, and its command to resume
 * one.
 *
 * <p>May use {@code agents} and {@code agents.events}, and the module {@code capture}.
 */
@NullMarked
package rekal.agents.antigravity;

import org.jspecify.annotations.NullMarked;
