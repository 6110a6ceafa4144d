package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Role;

/** Codex sends its own lists, and other threads' words, in the person's name. */
class RelayedMessagesTest extends ReaderTestCase {
    private static final String DELEGATION =
            "<codex_delegation>\n  <source_thread_id>t</source_thread_id>\n  <input>Keep a &lt; b.</input>\n</codex_delegation>";
    private static final String ENVELOPE =
            "Message Type: MESSAGE\nTask name: /root\nSender: /root/a\nPayload:\nKeep a < b.";

    @Test
    void anotherAgentsWordsAreAnAssistants() {
        fixtures.codex()
                .meta()
                .turn()
                .message("user", DELEGATION)
                .message("user", ENVELOPE)
                .item("function_call_output", "name", "send_message_to_thread", "output", DELEGATION)
                .item("agent_message", "content", List.of(object("type", "input_text", "text", ENVELOPE)))
                .item("agent_message", "content", List.of(object("text", ENVELOPE.replace("MESSAGE", "FINAL_ANSWER"))));

        assertThat(read().turns()).hasSize(4).containsOnly("assistant|Keep a < b.");
        assertThat(read().onlyInOrder()).hasSize(4);
        assertThat(new Codex().reread(Role.HUMAN, DELEGATION)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<plugins>\n- Calendar: reads events\n</plugins>\n\nCap it",
                "<realtime_delegation>\n  <input>Cap it</input>\n  <transcript_delta>assistant: Hello</transcript_delta>\n</realtime_delegation>",
                "<send_user_message_question_reply>\n[{\"question\":\"What now?\",\"answer\":\"Cap it\"}]\n</send_user_message_question_reply>"
            })
    void onlyThePersonsPartIsTheirs(String message) {
        fixtures.codex()
                .meta()
                .turn()
                .message("user", "<plugins>\n- Calendar\n</plugins>")
                .message("user", "<heartbeat>\n  <automation_id>a</automation_id>\n</heartbeat>")
                .message("user", message);

        assertThat(read().turns()).containsExactly("human|Cap it");
        assertThat(new Codex().reread(Role.HUMAN, message)).isEqualTo("Cap it");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<plugins><plugin><artifactId>a</artifactId></plugin></plugins>\nWhy does it not run?",
                "Add this:\n<plugins>a</plugins>",
                "<heartbeat>5</heartbeat>"
            })
    void aPersonsOwnXmlStays(String prompt) {
        fixtures.codex().meta().turn().message("user", prompt);
        assertThat(read().turns()).containsExactly("human|" + prompt);
    }
}
