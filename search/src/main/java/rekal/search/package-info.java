/**
 * What answers a question. {@link rekal.search.Search} runs one request against one snapshot of the index.
 *
 * <p>May use {@code search.query}, {@code search.quote}, {@code search.rank}, {@code search.standing} and
 * {@code search.statement}, and the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search;

import org.jspecify.annotations.NullMarked;
