package rekal.engine.core;

import java.time.Duration;

/**
 * What one run of embedding did.
 *
 * @param texts how many it embedded
 * @param tokens their length
 * @param took the time spent on them
 */
public record EmbeddingReport(int texts, long tokens, Duration took) {
    static final EmbeddingReport NONE = new EmbeddingReport(0, 0, Duration.ZERO);
}
