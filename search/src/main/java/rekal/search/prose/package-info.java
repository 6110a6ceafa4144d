/** What can be told about a text from its wording. */
@NullMarked
package rekal.search.prose;

import org.jspecify.annotations.NullMarked;
