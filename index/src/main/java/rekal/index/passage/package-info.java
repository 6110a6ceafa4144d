/**
 * Cuts conversations into passages, the unit of search.
 *
 * <p>A long turn is split into <em>pieces</em>, and consecutive pieces are packed into a <em>passage</em>, so that a
 * short reply stays with its question.
 *
 * <p>May use the module {@code capture}.
 */
@NullMarked
package rekal.index.passage;

import org.jspecify.annotations.NullMarked;
