/**
 * Runs a search: it waits a moment for captures, has the model embed the query, and notes what the answer had to do
 * without.
 *
 * <p>May use {@code engine.core} and {@code engine.model}, and the modules {@code capture}, {@code index},
 * {@code models} and {@code search}.
 */
@NullMarked
package rekal.engine.search;

import org.jspecify.annotations.NullMarked;
