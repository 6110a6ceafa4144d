package rekal.search.statement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.search.statement.Turns.agent;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitterTest {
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

        assertThat(agent(turn))
                .extracting(each -> each.form() + "|" + each.heading() + "|" + each.opensBlock() + "|" + each.text())
                .containsExactly(
                        "PARAGRAPH||true|I looked at both.",
                        "HEADING|Problem:|true|Problem:",
                        "PARAGRAPH|Problem:|true|The cache is stale.",
                        "PARAGRAPH|Problem:|false|It is read too early.",
                        "LIST_ITEM|Problem:|true|- Redis needs a server.",
                        "LIST_ITEM|Problem:|true|- And a backup.",
                        "LIST_ITEM|Problem:|true|- A map does not.",
                        "CODE|Problem:|true|cache.get(key);");
    }

    @Test
    void aStatementKnowsItsTurnAndItsPlace() {
        assertThat(agent(7, "One. Two.\n\nThree."))
                .extracting(each -> each.turn().index() + ":" + each.place())
                .containsExactly("7:0", "7:1", "7:2");
    }

    @Test
    void proseLeavesOutCodeAndATableRightBelowASentence() {
        String turn =
                "Use e.g. a map. It is small:\n| a | b |\n|---|---|\n| 1 | 2 |\n```\nx = 1\n```\n    Pasted and indented.";

        assertThat(Splitter.sentences(turn, Statement.Form::isProse))
                .containsExactly("Use e.g. a map.", "It is small:", "Pasted and indented.");
    }

    @Test
    void onlyPairedStarsAreTakenForMarkup() {
        assertThat(agent("**Wait** 2**attempt or 3**n seconds, pass **kwargs, and see src/**/a and `**b**`."))
                .singleElement()
                .hasToString("Wait 2**attempt or 3**n seconds, pass **kwargs, and see src/**/a and `**b**`.");
        assertThat(agent("**Use `x`:** it is [**safe**](http://a.test)."))
                .singleElement()
                .hasToString("Use `x`: it is safe.");
    }

    @Test
    void nestingOfAnyDepthIsCut() {
        assertThat(Splitter.sentences("> ".repeat(50_000) + "deep", Statement.Form::isProse))
                .singleElement()
                .asString()
                .endsWith("deep");
    }

    @ParameterizedTest
    @ValueSource(strings = {"word ", "x", "😀", "a😀", "語"})
    void aVeryLongSentenceIsCutBetweenCharactersAndLosesNone(String piece) {
        String sentence = piece.repeat(2000).strip();

        List<Statement> parts = agent(sentence);

        assertThat(parts).hasSizeGreaterThan(1).allSatisfy(part -> {
            assertThat(part.text()).hasSizeLessThan(520);
            assertThat(UTF_8.newEncoder().canEncode(part.text())).isTrue();
        });
        assertThat(parts.stream()
                        .map(Statement::text)
                        .collect(Collectors.joining())
                        .replaceAll("[… ]", ""))
                .isEqualTo(sentence.replace(" ", ""));
    }

    @Test
    void anOptionIsKnownByItsNumberItsLetterOrItsHeading() {
        assertThat(
                        agent(
                                "Two ways.\n\n1. Queue them. That is slow.\n\n**b)** Drop them.\n\n### Option C: wait\nDo nothing."))
                .extracting(Statement::option)
                .containsExactly("", "1", "1", "b", "c", "c");
        assertThat(Options.pickedBy("do B and 2, as a start")).containsExactlyInAnyOrder("b", "2");
    }
}
