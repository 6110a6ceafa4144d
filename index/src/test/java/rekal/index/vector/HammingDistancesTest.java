package rekal.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.store.Store;

class HammingDistancesTest {
    @TempDir
    private Path directory;

    private final Random random = new Random(33);
    private final List<float[]> written = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"1, 3", "7, 64", "8, 65", "64, 513", "65, 1100", "384, 700", "9, 34000"})
    void everyStateOfAGrowingFileGivesWhatComparingEachVectorDoes(int dimensions, int count) throws IOException {
        try (VectorCache cache = new VectorCache(new Store(directory), "test")) {
            List<Vectors> states = new ArrayList<>();
            while (written.size() < count) {
                append(Math.min(count - written.size(), 1 + random.nextInt(count / 2)), new float[dimensions]);
                states.add(cache.current());
            }

            for (Vectors state : states) {
                float[] query = around(new float[dimensions]);
                int[] expected = IntStream.range(0, state.count)
                        .map(slot -> differingSigns(written.get(slot), query))
                        .toArray();
                HammingDistances distances = state.probe(query).distances(dimensions);

                assertThat(IntStream.range(0, state.count).map(distances::of).toArray())
                        .isEqualTo(expected);
                for (int wanted : List.of(1, 10, 600, count + 1)) {
                    assertNearest(distances, expected, wanted);
                }
            }
        }
    }

    private void assertNearest(HammingDistances distances, int[] expected, int wanted) {
        int[] chosen = IntStream.range(0, expected.length)
                .filter(_ -> random.nextInt(3) > 0)
                .toArray();
        FixedBitSet among = new FixedBitSet(expected.length);
        IntStream.of(chosen).forEach(among::set);
        int cutoff = IntStream.of(chosen)
                .map(slot -> expected[slot])
                .sorted()
                .limit(wanted)
                .max()
                .orElse(0);

        FixedBitSet nearest = distances.nearest(among, wanted);

        assertThat(IntStream.range(0, expected.length).filter(nearest::get).toArray())
                .isEqualTo(IntStream.of(chosen)
                        .filter(slot -> expected[slot] <= cutoff)
                        .toArray());
    }

    /** Some models give every text a large value in the same dimensions, whose signs then tell nothing. */
    @Test
    void aQuarterOfTheDimensionsFindsTheNearestAsWellAsAllDo() throws IOException {
        float[] shared = new float[512];
        for (int dimension = 0; dimension < shared.length; dimension += 5) {
            shared[dimension] = 5;
        }
        append(3000, shared);
        int byAll = 0;
        int byAQuarter = 0;
        try (VectorCache cache = new VectorCache(new Store(directory), "test")) {
            for (int query = 0; query < 40; query++) {
                float[] vector = around(shared);
                Vectors.Probe probe = cache.current().probe(vector);
                int[] best = nearestWithout(shared, vector);
                byAll += shortlisted(probe.distances(512), best);
                byAQuarter += shortlisted(probe.distances(128), best);
            }
        }

        assertThat(byAll).isGreaterThan(200);
        assertThat(byAQuarter).isGreaterThanOrEqualTo(byAll);
    }

    private int[] nearestWithout(float[] shared, float[] query) {
        double[] products = new double[written.size()];
        for (int slot = 0; slot < products.length; slot++) {
            for (int at = 0; at < query.length; at++) {
                products[slot] += (written.get(slot)[at] - shared[at]) * (query[at] - shared[at]);
            }
        }
        return IntStream.range(0, products.length)
                .boxed()
                .sorted(Comparator.comparingDouble(slot -> -products[slot]))
                .limit(10)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private int shortlisted(HammingDistances distances, int[] slots) {
        FixedBitSet all = new FixedBitSet(written.size());
        all.set(0, all.length());
        return (int)
                IntStream.of(slots).filter(distances.nearest(all, 600)::get).count();
    }

    private void append(int count, float[] centre) throws IOException {
        try (VectorWriter writer = new VectorWriter(new Store(directory), "test")) {
            for (int added = 0; added < count; added++) {
                written.add(around(centre));
                writer.append(written.size(), written.getLast());
            }
        }
    }

    private float[] around(float[] centre) {
        float[] vector = centre.clone();
        for (int at = 0; at < vector.length; at++) {
            vector[at] += (float) random.nextGaussian();
        }
        return vector;
    }

    private static int differingSigns(float[] one, float[] other) {
        return (int) IntStream.range(0, one.length)
                .filter(at -> (one[at] > 0) != (other[at] > 0))
                .count();
    }
}
