package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.json.JsonText;

class IncomingNotesTest {
    private static final String CALL = """
            [{"table":"note_calls","record_key":"0-0-0-0-1","ts":"2026-03-01T09:54:17Z","writer":"claude","dropped":0},
             {"table":"note_sources","call_key":"0-0-0-0-1","source_key":"0-0-0-0-2","revision":0,"turn_length":13},
             {"table":"note_records","record_key":"0-0-0-0-3","call_key":"0-0-0-0-1","kind":"rule","content":"It is capped.","weight":2},
             {"table":"note_citations","note_key":"0-0-0-0-3","line_number":0,"turn_key":"0-0-0-0-2","content":"Cap the wait."}]""";

    private static boolean isSound(String call) {
        return IncomingNotes.read(JsonText.parse(call)).isPresent();
    }

    @Test
    void aNoteIsOfLimitedLength() {
        assertThat(isSound(CALL)).isTrue();
        assertThat(isSound(CALL.replace("capped", "long ".repeat(300)))).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "rule"                 | "order"
            "weight":2             | "weight":9
            "weight":2             | "weight":2,"git_sha":"--output=x"
            It is                  | It\\nis
            It is                  | \\u001b[2JIt is
            "note_key":"0-0-0-0-3" | "note_key":"0-0-0-0-9"
            "note_key":"0-0-0-0-3" | "note_key":"0-0-0-0-1"
            "turn_key":"0-0-0-0-2" | "turn_key":"0-0-0-0-9"
            "turn_key":"0-0-0-0-2" | "other":1
            note_citations         | repeats
            """)
    void aCallWithAnUnsoundRowIsLeftOut(String sound, String unsound) {
        assertThat(isSound(CALL.replace(sound, unsound))).isFalse();
    }
}
