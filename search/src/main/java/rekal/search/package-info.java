/** What answers a question. {@link rekal.search.Search} runs one request against one snapshot of the index. */
@NullMarked
package rekal.search;

import org.jspecify.annotations.NullMarked;
