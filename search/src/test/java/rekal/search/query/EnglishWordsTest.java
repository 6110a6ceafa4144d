package rekal.search.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class EnglishWordsTest {
    @Test
    void knowsWordsInAnyFormAndNoSlips() throws IOException {
        for (String word :
                List.of("chart", "charts", "baked", "bread", "wine", "tasting", "ingress", "stripes", "viper")) {
            assertThat(EnglishWords.has(word)).as(word).isTrue();
        }
        for (String word : List.of("telemtry", "rewnd", "configuraton", "chekpoints", "dleay", "setings", "sesion")) {
            assertThat(EnglishWords.has(word)).as(word).isFalse();
        }
    }

    @Test
    void knowsWordsThatAreStillWordsWithASuffix() throws IOException {
        for (String word : List.of("govern", "agree", "move", "pay", "real", "organ")) {
            assertThat(EnglishWords.has(word)).as(word).isTrue();
        }
    }
}
