/** Chooses, downloads and loads the embedding model. */
@NullMarked
package rekal.engine.model;

import org.jspecify.annotations.NullMarked;
