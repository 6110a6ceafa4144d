package rekal.bench.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import rekal.capture.json.JsonText;

class LoCoMoTest {
    @Test
    void keepsTheQuestionsWhoseEvidenceAllNamesTurns() {
        LoCoMo conversation = new LoCoMo(JsonText.parse("""
                {"conversation": {"speaker_a": "A", "session_2_date_time": "1:56 pm on 8 May, 2023",
                   "session_2": [{"speaker": "A", "dia_id": "D2:1", "text": "Hi"}, {"speaker": "B", "dia_id": "D2:2", "text": "I ran"}]},
                 "qa": [{"question": "Who ran?", "evidence": ["D2:2"], "category": 4},
                        {"question": "Who sang?", "evidence": [], "category": 3},
                        {"question": "Who swam?", "evidence": ["D2:1", "D"], "category": 1}]}"""));

        assertThat(conversation.questions())
                .containsExactly(new Question(
                        "Who ran?", "single-hop", Set.of("session_2"), Set.of(Instant.parse("2023-05-08T13:56:01Z"))));
    }
}
