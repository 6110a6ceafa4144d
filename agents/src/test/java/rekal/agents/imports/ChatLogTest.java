package rekal.agents.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;

class ChatLogTest extends ReaderTestCase {
    @Test
    void labelsInsideATurnAreItsText() throws IOException {
        Events events = importText(
                "User: see\nuser: postgres\n  User: indented\nGitHub Copilot: rules\n- **User:** must exist\n");

        assertThat(events.turns())
                .containsExactly(
                        "human|see\nuser: postgres\n  User: indented", "assistant|rules\n- **User:** must exist");
    }

    @Test
    void aLabelInACodeBlockStartsNoTurn() throws IOException {
        assertThat(importText("User: hi\n```\nAssistant: quoted\n```\nAssistant: Hello")
                        .turns())
                .containsExactly("human|hi\n```\nAssistant: quoted\n```", "assistant|Hello");
    }

    @Test
    void anUnknownSpeakerIsNamedInAWarning() throws IOException {
        assertThat(importText("Support\nCaller: It is slow.\nAssistant: Since when?\n")
                        .problems())
                .singleElement()
                .asString()
                .contains("'Caller:'");
    }
}
