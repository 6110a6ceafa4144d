/**
 * Chooses the statements of some conversations that a colleague needs, and lays them out on a page.
 *
 * <p>May use {@code search} and {@code search.reason}, and the module {@code capture}.
 */
@NullMarked
package rekal.search.digest;

import org.jspecify.annotations.NullMarked;
