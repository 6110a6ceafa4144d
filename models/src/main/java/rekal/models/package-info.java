/**
 * What a text means, as a vector.
 *
 * <p>A model is data: two files with checksums, and a {@link rekal.models.Recipe}. {@code hub} fetches and finds the
 * files, and {@code embed} runs any of them through one inference path.
 *
 * <p>May use nothing else of rekal.
 */
@NullMarked
package rekal.models;

import org.jspecify.annotations.NullMarked;
