/**
 * Latent semantic analysis: meaning from the words that occur together in this ledger, for when there is no model.
 * {@code LsaFit} computes an {@code LsaModel}, which the manual calls <em>topics</em>.
 *
 * <p>May use {@code index.lucene} and {@code index.passage}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.topic;

import org.jspecify.annotations.NullMarked;
