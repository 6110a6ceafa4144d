package rekal.search.quote;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ShortenerTest {
    @Test
    void keepsTheOpeningSentences() {
        assertThat(Shortener.of(
                        "## Summary\nThe sender is **done**. The tests were renamed along the way, all twelve of them.",
                        40))
                .isEqualTo("Summary: The sender is done. …");
    }

    @Test
    void aShortTurnStaysWhole() {
        assertThat(Shortener.of("Fix this:\n```\nx = 1\n```\nPlease.", 80)).isEqualTo("Fix this: x = 1 Please.");
    }

    @Test
    void anEndlessSentenceIsCut() {
        assertThat(Shortener.of("word ".repeat(100), 20)).isEqualTo("word word word word…");
    }
}
