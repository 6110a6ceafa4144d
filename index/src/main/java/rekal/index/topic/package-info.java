/** Latent semantic analysis: meaning from the words that occur together in this ledger, for when there is no model. */
@NullMarked
package rekal.index.topic;

import org.jspecify.annotations.NullMarked;
