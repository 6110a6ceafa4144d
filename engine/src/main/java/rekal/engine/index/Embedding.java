package rekal.engine.index;

import java.time.Duration;

/** The outcome of giving passages their vectors. */
public final class Embedding {
    /**
     * What a run did.
     *
     * @param texts how many it embedded
     * @param tokens their length
     * @param took the time spent on them
     */
    public record Work(int texts, long tokens, Duration took) {
        public static final Work NONE = new Work(0, 0, Duration.ZERO);
    }

    private Embedding() {}
}
