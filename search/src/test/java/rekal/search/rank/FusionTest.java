package rekal.search.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.search.InCorpus;
import rekal.search.TestCorpus;

class FusionTest extends InCorpus {
    @Test
    void wordsThatStandTogetherBeatTheSameWordsApart() {
        String together = corpus.session(
                "the connection to the pool closed while alpha beta gamma ran", "a connection pool it is");
        corpus.session("the connection closed while alpha beta gamma ran to the pool", "a pool it is connection");
        corpus.session("something else");

        assertThat(corpus.found("connection pool")).first().isEqualTo(together);
    }

    @Test
    void aDateInTheQueryIsAHintAndNoFilter() {
        String march = corpus.sessionAt(
                Instant.parse("2025-03-10T10:00:00Z"), "We fixed the cache and tidied a lot of other things");
        String recent = corpus.sessionAt(
                Instant.now().minus(Duration.ofDays(7)), "We fixed the cache and tidied some other things");
        String plain = corpus.sessionAt(Instant.parse("2024-08-10T10:00:00Z"), "The cache, the cache");

        assertThat(corpus.found("cache")).first().isEqualTo(plain);
        assertThat(corpus.found("cache in March 2025")).hasSize(3).first().isEqualTo(march);
        assertThat(corpus.found("cache last week")).hasSize(3).first().isEqualTo(recent);
        assertThat(corpus.found("what did we work on last week")).containsExactly(recent);
        assertThat(corpus.found("cache 2025-03-10")).first().isEqualTo(march);
        assertThat(corpus.search("cache in March 2025").hits().getFirst().signals())
                .containsEntry(Signal.DATE, 5.0);
        assertThat(corpus.search("cache in August").hits())
                .filteredOn(hit -> hit.session().nativeId().equals(plain))
                .map(hit -> hit.signals().get(Signal.DATE))
                .containsExactly(5.0);
    }

    @Test
    void theFirstResultsDoNotDependOnHowManyAreAskedFor() {
        Random random = new Random(4);
        for (int count = 0; count < 60; count++) {
            corpus.session(Stream.generate(() ->
                            random.ints(90, 0, 150).mapToObj(word -> "w" + word).collect(Collectors.joining(" ")))
                    .limit(1 + random.nextInt(30))
                    .toArray(String[]::new));
        }

        for (int word = 0; word < 8; word++) {
            String query = "w" + word + " w" + (word + 20) + " w" + (word + 40);
            assertThat(TestCorpus.search(query, 5, corpus).hits())
                    .isEqualTo(TestCorpus.search(query, 60, corpus).hits().subList(0, 5));
        }
    }
}
