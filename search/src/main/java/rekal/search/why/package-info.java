/**
 * From a line or a commit to its reasons. The edits that wrote it are found first, from the links and from the line's
 * past. Then {@link rekal.search.why.ReasonChooser} weighs what was said around them, the commit's message, and what other
 * sessions said of the code. {@link rekal.search.why.NoteReasons} puts the notes that cover the code before those quotes.
 *
 * <p>May use {@code search.query}, {@code search.quote}, {@code search.rank}, {@code search.standing} and
 * {@code search.statement}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.why;

import org.jspecify.annotations.NullMarked;
