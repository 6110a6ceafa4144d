/**
 * Compresses a conversation to the sentences that a colleague needs.
 *
 * <p>May use {@code search.reason}, and the module {@code capture}.
 */
@NullMarked
package rekal.search.digest;

import org.jspecify.annotations.NullMarked;
