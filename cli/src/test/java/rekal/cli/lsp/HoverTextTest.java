package rekal.cli.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.json.JsonText;

class HoverTextTest {
    @Test
    void aNoteIsMarkedAsAModelsAndStaysText() {
        Workspace.Answer answer = new Workspace.Answer(JsonText.parse("""
                {"reasons": [{"text": "It waits, see [this](command:x).", "source": "note", "role": null, "turn": 4,
                  "session_id": "01MAGM4GQ069MAGM4GQ069ABCD", "reworded": false}]}
                """), List.of());

        assertThat(new HoverText(Path.of("."), ZoneOffset.UTC, true, false).of(answer))
                .get()
                .asString()
                .containsSubsequence("> It waits", "model's note", "--turn 4")
                .doesNotContain("[this](command:x)");
    }

    @Test
    void aWarningStandsAboveItsQuoteAsPlainText() {
        Workspace.Answer answer = new Workspace.Answer(JsonText.parse("""
                {"reasons": [{"text": "It must wait.", "source": "written", "role": "assistant", "turn": 1,
                  "session_id": "01MAGM4GQ069MAGM4GQ069ABCD", "standing_note": "replaced in 38c6b8d: Use a *queue*"}]}
                """), List.of());

        assertThat(new HoverText(Path.of("."), ZoneOffset.UTC, true, false).of(answer))
                .get()
                .asString()
                .startsWith("**replaced in 38c6b8d: Use a \\*queue\\***\n\n> It must wait.");
    }
}
