package rekal.search.reason;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class StatementsTest {
    @Test
    void paragraphsAndItemsKeepTheirHeading() {
        String turn = """
        I looked at both.

        ## Problem
        The cache is **stale**.
        It is read too early.

        - Redis needs a server.
          - And a backup.
        - A map does not.

        ```java
        cache.get(key);
        ```
        """;

        assertThat(Statements.of(turn))
                .extracting(statement ->
                        statement.kind() + "|" + statement.heading() + "|" + String.join("/", statement.sentences()))
                .containsExactly(
                        "PARAGRAPH||I looked at both.",
                        "HEADING||Problem:",
                        "PARAGRAPH|Problem:|The cache is stale./It is read too early.",
                        "LIST_ITEM|Problem:|- Redis needs a server.",
                        "LIST_ITEM|Problem:|- And a backup.",
                        "LIST_ITEM|Problem:|- A map does not.",
                        "CODE|Problem:|cache.get(key);");
    }

    @Test
    void proseLeavesOutCodeAndATableRightBelowASentence() {
        assertThat(
                        Statements.sentencesOf(
                                "Use e.g. a map. It is small:\n| a | b |\n|---|---|\n| 1 | 2 |\n```\nx = 1\n```\n    Pasted and indented."))
                .containsExactly("Use e.g. a map.", "It is small:", "Pasted and indented.");
    }

    @Test
    void nestingOfAnyDepthIsCut() {
        assertThat(Statements.sentencesOf("> ".repeat(50_000) + "deep"))
                .singleElement()
                .asString()
                .endsWith("deep");
    }

    @Test
    void phrasesAreFoundAsTheirExpressionFindsThem() {
        String alternatives = "so that|is|isn['’]t|fail(?:s|ed)?|a bug";
        Phrases phrases = new Phrases(alternatives);
        Pattern plain = Pattern.compile("(?i)\\b(?:" + alternatives + ")\\b");
        List<String> parts = List.of("so", "That", "IS", "n't", "fail", "ed", "a", "bug", "x_", " ", " ", " ", ".");
        Random random = new Random(16);
        for (int run = 0; run < 5000; run++) {
            String text = random.ints(6, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
            assertThat(phrases.occurIn(text))
                    .as(text)
                    .isEqualTo(plain.matcher(text).find());
        }
    }
}
