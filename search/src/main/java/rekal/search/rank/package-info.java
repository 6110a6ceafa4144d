/**
 * Scores passages by their words and their meaning, and sessions by their passages.
 *
 * <p>May use {@code search.query}, and the module {@code index}.
 */
@NullMarked
package rekal.search.rank;

import org.jspecify.annotations.NullMarked;
