/**
 * Chooses the statements of some conversations that a colleague needs, and lays them out on a page.
 *
 * <p>May use {@code search}, {@code search.query}, {@code search.quote}, {@code search.standing} and
 * {@code search.statement}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.digest;

import org.jspecify.annotations.NullMarked;
