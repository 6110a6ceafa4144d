/**
 * Has a writer make notes of conversations, and checks them.
 *
 * <p>{@link rekal.engine.notes.DueWork} finds what has no notes yet, as one {@link rekal.engine.notes.NoteTask} for each call of a
 * writer. {@link rekal.engine.notes.NotePrompt} words it, {@link rekal.engine.notes.ReplyCheck} keeps the notes that their sources
 * support, and {@link rekal.engine.notes.NoteKeeper} stores them.
 *
 * <p>May use {@code engine.checkpoint}, {@code engine.copy}, {@code engine.core} and {@code engine.share}, and the
 * modules {@code agents}, {@code capture}, {@code index} and {@code search}.
 */
@NullMarked
package rekal.engine.notes;

import org.jspecify.annotations.NullMarked;
