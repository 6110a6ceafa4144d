package rekal.search.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StrongPassagesTest {
    @Test
    void passingOverLowScoresKeepsWhatSortingThemAllDoes() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int different = 1 << random.nextInt(14);
            List<List<Float>> scores = new ArrayList<>();
            List<StrongPassages> scopes = new ArrayList<>();
            for (int scope = random.nextInt(3); scope >= 0; scope--) {
                List<Float> own = random.ints(random.nextInt(1 << random.nextInt(7, 13)), 0, different)
                        .mapToObj(score -> score + 1f)
                        .toList();
                scores.add(own);
                scopes.add(new StrongPassages());
                IntStream.range(0, own.size()).forEach(doc -> scopes.getLast().offer(doc, own.get(doc)));
            }
            float least = scores.stream()
                    .flatMap(List::stream)
                    .sorted(Comparator.reverseOrder())
                    .skip(300)
                    .findFirst()
                    .orElse(Float.MIN_NORMAL);

            assertThat(StrongPassages.leastOf(scopes)).as("seed %d", seed).isEqualTo(least);
            for (int at = 0; at < scopes.size(); at++) {
                List<Float> own = scores.get(at);
                assertThat(scopes.get(at).from(least).toArray())
                        .as("seed %d", seed)
                        .isEqualTo(IntStream.range(0, own.size())
                                .filter(doc -> own.get(doc) >= least)
                                .toArray());
            }
        }
    }
}
