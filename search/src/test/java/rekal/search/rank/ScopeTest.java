package rekal.search.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.search.InCorpus;

class ScopeTest extends InCorpus {
    @Test
    void aPhraseIsFoundWhereverALongTurnIsCut() {
        List<String> words =
                IntStream.range(0, 400).mapToObj(number -> "w" + number).toList();
        String session = corpus.session(String.join(" ", words));

        for (int from = 0; from + 30 < words.size(); from += 10) {
            assertThat(corpus.found('"' + String.join(" ", words.subList(from, from + 30)) + '"'))
                    .containsExactly(session);
        }
    }
}
