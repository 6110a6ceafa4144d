package rekal.agents.claude;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Role;

/** Claude Code passes on other agents' words in the person's name. */
class RelayedMessagesTest extends ReaderTestCase {
    private static final String BANNER = "Another Claude session sent a message:\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                BANNER
                        + "<teammate-message teammate_id=\"a\" summary=\"x > y\">\nUse a lease.\n</teammate-message>\n\nMind who sent it.",
                "<teammate-message teammate_id=\"a\">{\"type\":\"idle_notification\"}</teammate-message>\n<teammate-message teammate_id=\"b\">Use a lease.</teammate-message>",
                "<cross-session-message from=\"uds:/a\">\nUse a lease.\n</cross-session-message>",
                "<system-reminder>x</system-reminder>\n<agent-message from=\"a\">Use a lease.</agent-message>",
                "A peer session sent a message while you were working:\nUse a lease.\n\nThis came from another Claude session.",
                "The coordinator sent a message while you were working:\nUse a lease.",
                "The finch plugin sent a message:\nUse a lease."
            })
    void theyAreAnAssistantsHoweverTheyArrive(String message) {
        fixtures.claude()
                .human("Start")
                .human(message)
                .human(message, "isMeta", true, "origin", object("kind", "peer"))
                .queue("enqueue", message)
                .queue("remove", null)
                .queuedCommand(message, "prompt");

        assertThat(read().turns())
                .containsExactly(
                        "human|Start", "assistant|Use a lease.", "assistant|Use a lease.", "assistant|Use a lease.");
        assertThat(read().onlyInOrder()).hasSize(3).containsOnly("Use a lease.");
        assertThat(read().undone()).isEmpty();
        assertThat(new ClaudeCode().reread(Role.HUMAN, message)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BANNER
                        + "<agent-message from=\"a\">\n[Subagent hand-back] The report follows:\n  All read.\n</agent-message>",
                "[Cross-session idle notice] It is idle.",
                "[SYSTEM NOTIFICATION - NOT USER INPUT]\nA task has ended."
            })
    void reportsAndNoticesAreDropped(String message) {
        fixtures.claude().human("Start").human(message);
        assertThat(read().turns()).containsExactly("human|Start");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Another Claude session sent a message: what does that mean?",
                "Parse this:\n<agent-message from=\"a\">hi</agent-message>",
                "<agent-message> is never closed in our output"
            })
    void aPersonMayWriteAboutThem(String prompt) {
        fixtures.claude().human(prompt);
        assertThat(read().turns()).containsExactly("human|" + prompt);
        assertThat(new ClaudeCode().reread(Role.HUMAN, prompt)).isEqualTo(prompt);
    }

    @Test
    void whatAPersonAddsToOneIsTheirs() {
        fixtures.claude().human("<agent-message from=\"a\">Use a lease.</agent-message>\nIs that right?");
        assertThat(read().turns()).containsExactly("human|Is that right?", "assistant|Use a lease.");
    }
}
