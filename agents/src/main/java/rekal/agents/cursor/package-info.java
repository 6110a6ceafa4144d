/**
 * Cursor: where its transcripts lie, how they are read, its settings, and its command to resume a session. A
 * conversation may be both a file and rows of the editor's database.
 *
 * <p>May use {@code agents}, {@code agents.events}, {@code agents.hooks} and {@code agents.settings}, and the module
 * {@code capture}.
 */
@NullMarked
package rekal.agents.cursor;

import org.jspecify.annotations.NullMarked;
