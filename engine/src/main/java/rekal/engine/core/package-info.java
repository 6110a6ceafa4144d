/**
 * What every feature stands on. An {@link rekal.engine.core.Engine} is an open repository, and keeps the index, the
 * links and the vectors of its store open. A {@link rekal.engine.core.ReadView} is the only way to read them, and sees
 * to it that they are fresh. Readers do not wait for one another.
 *
 * <p>May use {@code engine.checkpoint} and {@code engine.model}, and the modules {@code capture}, {@code index},
 * {@code models} and {@code search}.
 */
@NullMarked
package rekal.engine.core;

import org.jspecify.annotations.NullMarked;
