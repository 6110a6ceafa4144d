/**
 * Tells whether a quote still holds. A conversation is the past, so only git can say: a quote stands as long as the lines that
 * it is about are in the code.
 *
 * <p>May use {@code search.quote} and {@code search.statement}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.standing;

import org.jspecify.annotations.NullMarked;
