package rekal.capture.redact;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TriggersTest {
    /** With letters beyond ASCII that equal k, s and i when case is ignored. */
    private static final String LETTERS = "aAkKsSiI\u212A\u017F\u0131пПаА密码=_ \u007F";

    private final Triggers<String> triggers = new Triggers<>();

    @Test
    void noPlaceAtWhichAWordStartsIsPassedOver() {
        List.of("sk", "ask", "kas=", "aii", "ai_", "ia ", "пап", "密码", "kaп").forEach(word -> triggers.add(word, word));
        Random random = new Random(1);
        int found = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder letters = new StringBuilder();
            random.ints(random.nextInt(12), 0, LETTERS.length()).forEach(at -> letters.append(LETTERS.charAt(at)));
            String text = letters.toString();
            int end = random.nextInt(text.length() + 1);
            List<Integer> starts = IntStream.range(0, end - 1)
                    .filter(at -> !triggers.ownersAt(text, at).isEmpty())
                    .boxed()
                    .toList();
            assertThat(stops(text, end)).as(text).containsAll(starts);
            found += starts.size();
        }
        assertThat(found).isGreaterThan(500);
    }

    @Test
    void anOpeningThatGoesOnOtherwiseIsPassedOver() {
        triggers.add("token", "token");
        assertThat(stops("to top TOKEN", 12)).containsExactly(7);
    }

    private List<Integer> stops(String text, int end) {
        List<Integer> stops = new ArrayList<>();
        for (int at = triggers.next(text, 0, end); at < end; at = triggers.next(text, at + 1, end)) {
            stops.add(at);
        }
        return stops;
    }
}
