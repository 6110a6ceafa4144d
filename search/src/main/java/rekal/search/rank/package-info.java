/** Scores passages by their words and their meaning, and sessions by their passages. */
@NullMarked
package rekal.search.rank;

import org.jspecify.annotations.NullMarked;
