package rekal.search.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.search.TestCorpus;

class ExactMatchesTest {
    /** By query, the only session that has it as typed. */
    private static final Map<String, String> SOLE = new LinkedHashMap<>();

    private static TestCorpus corpus;

    @BeforeAll
    static void fill(@TempDir Path directory) {
        corpus = new TestCorpus(directory);
        String filler = "Nothing of note happened in this part of the work. ".repeat(60);
        for (String text : List.of(
                "retryPolicy",
                "RetryPolicy",
                "retry_policies",
                "retry.policy",
                "retry-the-policy",
                "policy retried",
                "retry/policy",
                "--retry",
                ".retry",
                "retry()",
                "RETRY")) {
            SOLE.put(
                    text.contains(" ") ? '"' + text + '"' : text,
                    corpus.session(filler, "We touched " + text + " once.", filler));
        }
        corpus.session(
                "retry_policy failed: retry_policy and the policy retries",
                "Why did retry_policy fail? The policy retries.");
    }

    @Test
    void theOnlySessionWithAnIdentifierOrPhraseAsTypedIsFirst() {
        SOLE.forEach((query, session) -> {
            for (String asked : List.of(query, "why did " + query + " fail?")) {
                assertThat(corpus.found(asked)).as(asked).first().isEqualTo(session);
            }
        });
    }

    @Test
    void theFirstQuoteHasTheIdentifierOrPhraseAsTyped() {
        for (String query : SOLE.keySet()) {
            for (String asked : List.of(query, "why did " + query + " fail?")) {
                assertThat(corpus.search(asked)
                                .hits()
                                .getFirst()
                                .passages()
                                .getFirst()
                                .snippet())
                        .as(asked)
                        .contains(query.replace("\"", ""));
            }
        }
    }
}
