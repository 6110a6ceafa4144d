package rekal.search.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.search.statement.Turns.agent;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.text.Resources;

class CuesTest {
    private static final List<String[]> ROWS = Cues.rowsOf(Resources.text(Cues.class, "cues.tsv"));

    static Stream<Arguments> rows() {
        return ROWS.stream().map(row -> Arguments.of(row[0], row[1], row[2], row[3]));
    }

    private static Set<Label> labelsOf(String text) {
        return Cues.ENGLISH.labelsOf(agent(text).getLast());
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("rows")
    void eachRowDecidesTheLabelOfItsExample(String name, String position, String phrases, String example) {
        Label label = Label.valueOf(name.toUpperCase(Locale.ROOT));
        Statement statement = agent(example.replace(" / ", "\n")).getLast();
        Cues withoutTheRow = new Cues(ROWS.stream()
                .filter(row -> !row[2].equals(phrases))
                .map(row -> String.join("\t", row))
                .collect(Collectors.joining("\n")));

        boolean expected = !position.equals("except");
        assertThat(statement.is(label)).isEqualTo(expected);
        assertThat(withoutTheRow.labelsOf(statement).contains(label)).isEqualTo(!expected);
        assertThat(phrases.split("\\|"))
                .doesNotHaveDuplicates()
                .allMatch(phrase -> phrase.matches("[a-z][a-z0#' ,.!:-]*\\*?"));
    }

    @Test
    void everyLabelHasARow() {
        assertThat(ROWS.stream().map(row -> Label.valueOf(row[0].toUpperCase(Locale.ROOT))))
                .contains(Label.values());
    }

    @Test
    void phrasesAreFoundAsARegularExpressionFindsThem() {
        Cues cues = new Cues("fault\tanywhere\tso that|is|isn't|fail*|a bug");
        Pattern plain = Pattern.compile("(?i)\\b(?:so that|is|isn['’]t|fail\\w*|a bug)\\b");
        List<String> parts =
                List.of("so", "That", "IS", "n't", "n’t", "fail", "ed", "a", "bug", "x_", " ", " ", " ", ".");
        Random random = new Random(16);
        for (int run = 0; run < 5000; run++) {
            String text = random.ints(6, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
            Statement statement = Turns.SPLITTER.unsplit(TurnRef.NONE, text);
            assertThat(cues.labelsOf(statement).contains(Label.FAULT))
                    .as(text)
                    .isEqualTo(plain.matcher(text).find());
        }
    }

    @Test
    void aPhraseCountsOnlyInItsPosition() {
        assertThat(labelsOf("Ok, wait: no Redis")).contains(Label.REFUSAL);
        assertThat(labelsOf("There is no Redis")).doesNotContain(Label.REFUSAL);
        assertThat(labelsOf("It was so slow")).doesNotContain(Label.REASON);
        assertThat(labelsOf("The context is missing")).doesNotContain(Label.BACKGROUND);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", " a", ", so", "- x", "İİİ", "’", "😀 so", "\u0000"})
    void anyTextCanBeLabelled(String text) {
        assertThat(Cues.ENGLISH.labelsOf(Turns.SPLITTER.unsplit(TurnRef.NONE, text)))
                .contains(Label.FILLER);
        assertThat(Cues.ENGLISH.withoutInterjections(text)).isEqualTo(text);
    }

    @Test
    void aSentenceInAnotherLanguageIsNoFiller() {
        assertThat(labelsOf("Bitte Wiederholungen einbauen")).isEmpty();
        assertThat(labelsOf("请给客户端加上重试")).isEmpty();
        assertThat(labelsOf("好的")).containsExactly(Label.FILLER);
    }

    @Test
    void interjectionsAreTakenOffTheFront() {
        assertThat(Cues.ENGLISH.withoutInterjections("Good catch! You’re right, the lock is held."))
                .isEqualTo("The lock is held.");
        assertThat(Cues.ENGLISH.withoutInterjections("Yes, maxRetries is 3.")).isEqualTo("maxRetries is 3.");
        assertThat(Cues.ENGLISH.withoutInterjections("Good names matter.")).isEqualTo("Good names matter.");
    }

    @Test
    void aReversalNamesWhatItGivesUp() {
        assertThat(Cues.ENGLISH.givenUpIn("Backoff instead of a fixed delay, and I removed Redis for good."))
                .containsExactly("a fixed delay", "Redis");
    }
}
