/**
 * Chooses, downloads and loads the embedding model.
 *
 * <p>May use the modules {@code capture} and {@code models}.
 */
@NullMarked
package rekal.engine.model;

import org.jspecify.annotations.NullMarked;
