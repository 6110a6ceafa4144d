/**
 * Which passages are worth finding by their meaning, and so get a vector first, later or never.
 *
 * <p>May use {@code search.statement}, and the module {@code index}.
 */
@NullMarked
package rekal.search.worth;

import org.jspecify.annotations.NullMarked;
