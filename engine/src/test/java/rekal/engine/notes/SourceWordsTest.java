package rekal.engine.notes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceWordsTest {
    private final SourceWords sources = new SourceWords(Stream.of(
            "Stripe throttles after three tries, so wait 250 ms. See the PR.",
            "src/RetryPolicy.java",
            "static final int MAX_BYTES = 10_000; // since 1.25"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "It waits 250 ms, because Stripe throttles.",
                "Waiting helps. Nothing else did.",
                "RetryPolicy stops after 3 tries, or three.",
                "`MAX_BYTES` is 10,000, and 10000 is enough.",
                "The two PRs changed src/RetryPolicy.java in 1.25.",
                "Stripe's limit is why I wait."
            })
    void whatTheSourcesHaveMayBeSpeltAnotherWay(String note) {
        assertThat(sources.lacking(note)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            It waits 25 ms.                        | 25
            It waits 2500 ms.                      | 2500
            It has done so since 1.2.              | 1.2
            It stops after five tries.             | five
            It waits, because PayPal throttles.    | PayPal
            It waits, because Adyen throttles.     | Adyen
            BackoffPolicy waits.                   | BackoffPolicy
            It is capped by max_retries.           | max_retries
            It calls `sleep`.                      | sleep
            It is set in src/config.yaml.          | config
            """)
    void anInventedNameOrNumberIsFound(String note, String lacking) {
        assertThat(sources.lacking(note)).contains(lacking);
    }
}
