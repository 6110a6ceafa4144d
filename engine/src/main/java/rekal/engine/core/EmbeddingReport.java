package rekal.engine.core;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Duration;
import org.apiguardian.api.API;

/**
 * What one run of embedding did.
 *
 * @param texts how many it embedded
 * @param tokens their length
 * @param took the time spent on them
 */
@API(status = STABLE)
public record EmbeddingReport(int texts, long tokens, Duration took) {
    static final EmbeddingReport NONE = new EmbeddingReport(0, 0, Duration.ZERO);
}
