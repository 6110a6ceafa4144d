/** Reads the text of a query. */
@NullMarked
package rekal.search.query;

import org.jspecify.annotations.NullMarked;
