package rekal.engine.notes;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.Sessions;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;

class WriterChoiceInATeamTest extends TeamScenario {
    @Test
    @Tag("long")
    void aTeammatesConversationGoesNotEvenToTheUsersCommand() {
        EngineRepository teammate = cloneFor("teammate", "other@example.com");
        work(repository.claude(), "sound");
        repository.git("push", "--quiet");
        push(repository);
        sync(teammate);
        teammate.git("config", "rekal.writer", "cat");
        String id = teammate.texts("SELECT id FROM sessions").getFirst();

        assertThatThrownBy(() -> teammate.read(view -> new WriterChoice(view)
                        .of(view.ledger(
                                ledger -> new Sessions(ledger).family(id, null).session()))))
                .hasMessageContaining("a teammate's conversation");
    }
}
