/** From a line or a commit to the turns that explain it. */
@NullMarked
package rekal.search.why;

import org.jspecify.annotations.NullMarked;
