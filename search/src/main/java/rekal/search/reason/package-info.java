/**
 * The one place that cuts a turn into statements and weighs them.
 *
 * <p>{@link rekal.search.reason.Statements} finds a turn's paragraphs, list items and sentences.
 * {@link rekal.search.reason.Wording} has the English cues, and {@link rekal.search.reason.Scorer} weighs them for a
 * line of code, a query or a digest. {@link rekal.search.reason.Extracts} finds the ways to quote a turn in whole
 * sentences, and {@link rekal.search.reason.Remarks} those that need nothing around them. {@link rekal.search.reason.Stance} tells
 * what a statement does: whether it asks, decides or turns down.
 *
 * <p>May use the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.reason;

import org.jspecify.annotations.NullMarked;
