/**
 * What one operation does, start to end. {@link rekal.engine.Rekal}, with the types that it takes and returns, is the
 * Java API. The command line does not use it, but makes each feature's service from an
 * {@link rekal.engine.core.Engine}. The other classes here are the operations that span several features.
 *
 * <p>May use {@code engine.agents}, {@code engine.checkpoint}, {@code engine.copy}, {@code engine.core},
 * {@code engine.demo}, {@code engine.hook}, {@code engine.integrity}, {@code engine.migration}, {@code engine.model}, {@code engine.notes},
 * {@code engine.policy}, {@code engine.restore}, {@code engine.search}, {@code engine.setup}, {@code engine.share}, {@code engine.show} and
 * {@code engine.why}, and the modules {@code agents}, {@code capture}, {@code index}, {@code models} and
 * {@code search}.
 */
@NullMarked
package rekal.engine;

import org.jspecify.annotations.NullMarked;
