/**
 * The Lucene index: one document for each passage, and one for each session.
 *
 * <p>It holds all that a search prints, so a search never opens the ledger. It can be deleted at any time.
 *
 * <p>May use {@code index.passage}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.lucene;

import org.jspecify.annotations.NullMarked;
