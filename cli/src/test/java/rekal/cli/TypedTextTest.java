package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Text is dropped only on an agent's own mark, or its own list of tags. */
class TypedTextTest extends InRepository {
    private static final List<String> TYPED = List.of(
            "<bug_report>\nThe delay grows for ever.\n</bug_report>",
            "<project_context>\nA billing service.\n</project_context>\nAdd a cache.",
            "Add a cache.\n<extra-instructions>Keep it small.</extra-instructions>",
            "<user_request>Add a queue.</user_request>",
            "# Background\nClients give up.\n\n## My request:\nCap the delay.",
            "# AGENTS.md instructions are ignored, why?",
            "Why does <system-reminder>this</system-reminder> show up?",
            "<scratchpad>My notes.</scratchpad>\nTidy them.",
            "<rules>\nNo new libraries.\n</rules>\nAdd a log.");

    @Test
    void everyAgentKeepsThePersonsOwnTagsAndHeadings() {
        List<String> layouts = RewindingAgents.LAYOUTS.keySet().stream()
                .filter(layout -> !layout.equals("aider"))
                .toList();
        for (String layout : layouts) {
            RewindingAgents story = new RewindingAgents(repository, Instant.parse("2026-02-01T10:00:00Z"));
            TYPED.forEach(text -> story.keeping(text, "Noted."));
            story.takingBack("Stop.", "Stopped.", () -> {})
                    .thenWriting("Write it.", "Written.", "a.txt", "a line\n")
                    .as(layout);
        }
        repository.checkpoint();

        assertThat(
                        repository.rows(
                                "SELECT DISTINCT content FROM turns WHERE role = 'human' AND content NOT IN ('Stop.', 'Write it.')"))
                .containsExactlyInAnyOrderElementsOf(TYPED);
        assertThat(
                        repository.rows(
                                "SELECT DISTINCT count(*) FROM turns WHERE role = 'human' AND content NOT IN ('Stop.', 'Write it.') GROUP BY session_id"))
                .containsExactly("" + TYPED.size());
        // The same rule finds leftovers, and decides what 'forget --redact' takes out.
        assertThat(repository.json("status").get("problems").texts()).isEmpty();
    }

    @Test
    void oneAgentsTagIsThePersonsInAnother() {
        String codexs = "<environment_context>x</environment_context>\nIs this right?";
        String claudes = "<ide_selection>x</ide_selection>\nIs that right?";
        repository.claude().human(codexs).human(claudes);
        repository.codex().meta().turn().message("user", codexs).message("user", claudes);

        assertThat(repository.capturedTurns())
                .containsExactly("human|" + codexs, "human|Is that right?", "human|Is this right?", "human|" + claudes);
    }

    @Test
    void cursorsContextIsDroppedWhereNoQueryIsMarked() {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.write(fixtures.cursorFolder() + "c.jsonl", """
                {'role':'user','message':{'content':'<user_info>x</user_info>\\n<rules>x</rules>'}}
                {'role':'user','message':{'content':'<bug_report>It hangs.</bug_report>'}}
                {'role':'user','message':{'content':'<attached_files>x</attached_files><user_query>Is </user_query> a tag?</user_query>'}}
                """);

        assertThat(repository.capturedTurns())
                .containsExactly("human|<bug_report>It hangs.</bug_report>", "human|Is </user_query> a tag?");
    }
}
