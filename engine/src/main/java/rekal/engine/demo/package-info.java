/**
 * A throwaway repository with made-up conversations, for someone who has no transcripts yet.
 *
 * <p>May use {@code engine.checkpoint} and {@code engine.model}, and the modules {@code capture} and {@code agents}.
 */
@NullMarked
package rekal.engine.demo;

import org.jspecify.annotations.NullMarked;
