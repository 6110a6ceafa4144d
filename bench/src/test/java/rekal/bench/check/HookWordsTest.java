package rekal.bench.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.capture.text.RecordTag;

class HookWordsTest {
    @Test
    void aNoteAndAQuoteComeOutAlike() {
        assertThat(wordsOf("The disk filled.")).isEqualTo("The disk filled.");
        assertThat(wordsOf("model's note: “The disk filled.”")).isEqualTo("The disk filled.");
        assertThat(wordsOf("reworded note: “The disk fi…")).isEqualTo("The disk fi…");
        assertThat(wordsOf("It said: “full”")).isEqualTo("It said: “full”");
        assertThat(HookWords.in("")).isEmpty();
    }

    private static String wordsOf(String reason) {
        return HookWords.in(
                RecordTag.briefly("rekal recalls why:\n" + reason + "\nRead on: rekal show 01ABC --turn 3"));
    }
}
