/**
 * Finds what is worth telling an agent unasked: how a failure was mended, or why some lines are as they are.
 *
 * <p>May use {@code search.check}, {@code search.digest}, {@code search.quote}, {@code search.standing}, {@code search.statement} and
 * {@code search.why}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.recall;

import org.jspecify.annotations.NullMarked;
