package rekal.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;

class SearchTest extends InCorpus {
    private static final List<String> SAID = List.of(
            "The certificate test is flaky because the clock of the runner drifts.",
            "Rename the certificate loader.",
            "The retry delay has jitter, so that clients do not wake together.",
            "Add a test for the invoice totals.",
            "The runner needs more memory for the invoice test.",
            "Explain the loader, and then the retry delay.");

    @Test
    void spellingsStemsAndScriptsMeet() {
        String camel = corpus.prompt("call getUserById here");
        String snake = corpus.prompt("call get_user_by_id there");
        String prose = corpus.prompt("we get the user from the cache, retrying twice");
        String chinese = corpus.prompt("我们为什么不用固定的重试延迟");

        assertThat(corpus.found("getUserById").subList(0, 2)).containsExactlyInAnyOrder(camel, snake);
        assertThat(corpus.found("getuserbyid")).containsExactlyInAnyOrder(camel, snake);
        assertThat(corpus.found("get user")).containsExactlyInAnyOrder(camel, snake, prose);
        assertThat(corpus.found("\"get user\"")).containsExactlyInAnyOrder(camel, snake);
        assertThat(corpus.found("\"user get\"")).isEmpty();
        assertThat(corpus.found("retries")).containsExactly(prose);
        List.of("重试", "延", "\"重试延迟\"")
                .forEach(query -> assertThat(corpus.found(query)).containsExactly(chinese));
    }

    @Test
    void aQuotedExampleThatOccursNowhereDoesNotEmptyAQuestion() {
        String session = corpus.prompt("The trailer was glued under the subject");
        String question = "Why was the trailer glued under the subject for messages like \"docs: something\"?";

        assertThat(corpus.found(question)).containsExactly(session);
        assertThat(corpus.search(question).notes())
                .singleElement()
                .asString()
                .contains("no session has the quoted words");
        assertThat(corpus.found("\"subject trailer\"")).isEmpty();
    }

    @Test
    void anAnswerThatLacksMostOfTheQueryIsWeak() {
        corpus.session("The cache is read before it is filled");
        corpus.session("The cache has a new font");

        assertThat(corpus.search("when is the cache filled").weak()).isFalse();
        assertThat(corpus.search("kubernetes ingress cache").weak()).isTrue();
    }

    @Test
    void aQuestionForAReasonIsShownTheReason() {
        String filler = " More words follow here.".repeat(20);
        corpus.session(
                "The delay of the retry is random." + filler,
                "The delay of the retry is random because clients would return at once." + filler);
        corpus.session("something else");

        SearchResult.Hit hit =
                corpus.search("why is the retry delay random").hits().getFirst();
        assertThat(hit.passages().getFirst().snippet()).contains("because");
    }

    @Test
    void scoresAreThoseOfOneRepositoryWithAllTheSessions() {
        TestCorpus small = new TestCorpus(SafeFiles.createFolder(directory.resolve("small")));
        TestCorpus large = new TestCorpus(SafeFiles.createFolder(directory.resolve("large")));
        SAID.subList(0, 1).forEach(small::prompt);
        SAID.subList(1, SAID.size()).forEach(large::prompt);
        SAID.forEach(corpus::prompt);

        for (String query : List.of("flaky certificate test", "retry delay", "runner memory", "loader jittr")) {
            assertThat(ranked(query, small, large)).hasSizeGreaterThan(1).isEqualTo(ranked(query, corpus));
        }
    }

    private static List<String> ranked(String query, TestCorpus... corpora) {
        return TestCorpus.search(query, SearchRequest.DEFAULT_LIMIT, corpora).hits().stream()
                .map(hit -> hit.score() + " " + hit.passages().getFirst().snippet())
                .toList();
    }
}
