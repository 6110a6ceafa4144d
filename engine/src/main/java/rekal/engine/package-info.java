/**
 * What one operation does, start to end. {@link rekal.engine.Rekal}, with the types that it takes and returns, is the
 * Java API. It only hands each call to the package of that feature.
 *
 * <p>May use {@code engine.agents}, {@code engine.checkpoint}, {@code engine.copy}, {@code engine.demo},
 * {@code engine.digest}, {@code engine.hook}, {@code engine.core}, {@code engine.integrity}, {@code engine.log},
 * {@code engine.model}, {@code engine.report}, {@code engine.resume}, {@code engine.search}, {@code engine.setup},
 * {@code engine.share}, {@code engine.show}, {@code engine.snapshot}, {@code engine.source} and {@code engine.why},
 * and the modules {@code agents}, {@code capture}, {@code index}, {@code models} and {@code search}.
 */
@NullMarked
package rekal.engine;

import org.jspecify.annotations.NullMarked;
