/**
 * Reads the text of a query: its words, quoted phrases, exact names, dates and misspellings. It also matches the
 * patterns of paths that filters take.
 *
 * <p>May use the modules {@code capture} and {@code index}.
 */
@NullMarked
package rekal.search.query;

import org.jspecify.annotations.NullMarked;
