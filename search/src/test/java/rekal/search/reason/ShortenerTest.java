package rekal.search.reason;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class ShortenerTest {
    @Test
    void keepsTheOpeningAndTheSentencesAboutTheWords() {
        String text = """
                ## Summary
                The sender is **done**. The tests were renamed along the way, all twelve of them.

                | file | jitter |
                |---|---|
                ```
                jitter(1);
                ```
                The wait has jitter, e.g. up to a second. The logs were tidied as well, at some length.
                """;

        assertThat(Shortener.of(text, Set.of("jitter"), 80))
                .isEqualTo("Summary: The sender is done. … The wait has jitter, e.g. up to a second. …");
    }

    @Test
    void aShortTurnStaysWhole() {
        assertThat(Shortener.of("Fix this:\n```\nx = 1\n```\nPlease.", Set.of(), 80))
                .isEqualTo("Fix this: x = 1 Please.");
    }

    @Test
    void anEndlessSentenceIsCut() {
        assertThat(Shortener.of("word ".repeat(100), Set.of(), 20)).isEqualTo("word word word word…");
    }
}
