package rekal.capture.reader;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OwnOutputTest {
    @Test
    void pastedNotesMarksAndHistoryAreLeftOutAndTheWordsAroundThemStay() {
        String pasted = """
                Look at this:
                  [replaced in 38c6b8d: Retry at once]
                  model's note, before 38c6b8d: It waits, because the gateway
                  throttles.
                  from assistant: The gateway throttles us.
                  rekal show 01MAGM4GQ069 --turn 3  # 2026-12-23
                38c6b8d  2026-12-24  Ann Lee removed 2 lines: Retry at once
                  - Thread.sleep(250);
                881e7bb  2026-12-23  Ann Lee added: Wait for the gateway
                  reworded note: The gateway throttles.
                  rekal show 01MAGM4GQ069 --turn 3  # 2026-12-23
                5be0c1d27a  decision  881e7bb  src/Retry.java:4
                  [never landed]
                  model's note: It waits 250 ms.
                  rekal show 01MAGM4GQ069 --turn 3  # 2026-12-23
                Is that still so?""";

        assertThat(OwnOutput.without(pasted)).isEqualTo("Look at this:\nIs that still so?");
    }

    @Test
    void aPersonsWordsThatOnlyLookLikeItStay() {
        String typed = """
                [in progress]
                model's note: rekal should print this label
                  - and this item""";

        assertThat(OwnOutput.without(typed)).isEqualTo(typed);
    }
}
