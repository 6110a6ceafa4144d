/**
 * From a line or a commit to the turns that explain it. The origins are found first, from the links, and then the turns
 * to quote around each edit.
 *
 * <p>May use {@code search.query}, {@code search.rank} and {@code search.reason}, and the modules {@code capture}
 * and {@code index}.
 */
@NullMarked
package rekal.search.why;

import org.jspecify.annotations.NullMarked;
