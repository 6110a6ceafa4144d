/** Compresses a conversation to the sentences that a colleague needs. */
@NullMarked
package rekal.search.digest;

import org.jspecify.annotations.NullMarked;
