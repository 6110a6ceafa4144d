/**
 * The vectors of passages, kept beside the Lucene index and keyed by the hash of their text.
 *
 * <p>So a vector can arrive long after its passage without a document being written again, a rebuilt index finds all
 * its vectors waiting, and switching back to a model costs nothing.
 *
 * <p>May use {@code index.lucene}, {@code index.passage} and {@code index.topic}, and the module {@code capture}.
 */
@NullMarked
package rekal.index.vector;

import org.jspecify.annotations.NullMarked;
