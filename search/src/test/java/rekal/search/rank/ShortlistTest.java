package rekal.search.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.PieceRole;
import rekal.index.vector.VectorCache;
import rekal.index.vector.VectorSubset;
import rekal.index.vector.VectorWriter;
import rekal.index.vector.Vectors;
import rekal.search.InCorpus;

class ShortlistTest extends InCorpus {
    private static final int DIMENSIONS = 48;
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Random random = new Random(33);

    /** Some passages have the same text, and so one vector. The others' vectors arrive between the searches. */
    @Test
    void isWhatComparingEveryPassageOfTheScopeGives() throws IOException {
        for (int session = 0; session < 40; session++) {
            corpus.sessionAt(
                    START.plusSeconds(session),
                    random.ints(50, 0, 2000)
                            .mapToObj(word -> ("word" + word + " ").repeat(70))
                            .toArray(String[]::new));
        }
        corpus.search("word1");
        Map<Long, float[]> written = new HashMap<>();
        try (IndexSnapshot snapshot = IndexSnapshot.open(new IndexFolder(corpus.store()));
                VectorWriter writer = new VectorWriter(corpus.store(), "test");
                VectorCache cache = new VectorCache(corpus.store(), "test")) {
            for (int round = 0; round < 3; round++) {
                for (long key : keysOf(scope(snapshot, Long.MIN_VALUE)).values()) {
                    if (!written.containsKey(key) && random.nextInt(3) == 0) {
                        writer.append(key, written.computeIfAbsent(key, _ -> vector()));
                    }
                }
                assertExhaustive(scope(snapshot, Long.MIN_VALUE), cache.current(), written);
                assertExhaustive(scope(snapshot, START.plusSeconds(15).toEpochMilli()), cache.current(), written);
            }
        }
    }

    private void assertExhaustive(Scope scope, Vectors vectors, Map<Long, float[]> written) {
        float[] query = vector();
        Map<Integer, Long> distances = new TreeMap<>();
        keysOf(scope).forEach((global, key) -> {
            float[] vector = written.get(key);
            if (vector != null) {
                distances.put(
                        global,
                        IntStream.range(0, DIMENSIONS)
                                .filter(at -> (vector[at] > 0) != (query[at] > 0))
                                .count());
            }
        });
        long cutoff = distances.values().stream().sorted().limit(600).toList().getLast();
        int embedded = distances.size();
        distances.values().removeIf(distance -> distance > cutoff);

        VectorSubset subset = vectors.of(scope.snapshot(), scope.passages());

        assertThat(subset.embedded()).isEqualTo(embedded);
        assertThat(Shortlist.of(scope, vectors, subset, vectors.probe(query)))
                .map(Shortlist.Entry::global)
                .isEqualTo(List.copyOf(distances.keySet()));
    }

    private static Scope scope(IndexSnapshot snapshot, long since) throws IOException {
        return new Scope(snapshot, List.of(), null, List.of(PieceRole.values()), since, Long.MAX_VALUE);
    }

    private static Map<Integer, Long> keysOf(Scope scope) {
        Map<Integer, Long> keys = new TreeMap<>();
        scope.forEach((segment, doc, global) -> keys.put(global, segment.key(doc)));
        return keys;
    }

    private float[] vector() {
        float[] vector = new float[DIMENSIONS];
        for (int at = 0; at < DIMENSIONS; at++) {
            vector[at] = (float) random.nextGaussian();
        }
        return vector;
    }
}
