package rekal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.agents.Registrar;

/** {@code status} tells when hooks leave a team's sessions out only because nobody has chosen. */
class RecallStatusTest extends TeamScenario {
    private static final String STEP = "git config rekal.recall team";

    @Test
    @Tag("long")
    void aNewcomerWithHooksIsToldTheStepUntilTheyChoose() {
        work(repository.claude(), "sound");
        repository.git("push", "--quiet");
        push(repository);
        EngineRepository newcomer = cloneFor("newcomer", "other@example.com");
        sync(newcomer);
        assertThat(problems(newcomer)).as("with no hooks").isEmpty();

        newcomer.initFor("opencode");

        assertThat(problems(newcomer)).singleElement().asString().contains(STEP);
        for (String choice : List.of("own", "team", "off")) {
            newcomer.git("config", "rekal.recall", choice);
            assertThat(problems(newcomer)).isEmpty();
        }
    }

    @Test
    @Tag("long")
    void hooksThatCameWithTheCloneCountToo() {
        new Registrar(repository.open()).add("claude-code", true);
        work(repository.claude(), "sound");
        repository.git("push", "--quiet");
        push(repository);
        EngineRepository newcomer = cloneFor("newcomer", "other@example.com");
        assertThat(problems(repository)).as("with only one's own sessions").isEmpty();
        assertThat(problems(newcomer)).as("with no sessions").isEmpty();

        sync(newcomer);

        assertThat(problems(newcomer)).singleElement().asString().contains(STEP);
    }
}
