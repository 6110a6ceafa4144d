package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;

@Tag("long")
class NotesOfferTest extends InRepository {
    private static final String QUESTION = "note the reasons";

    private boolean isOn() {
        return repository.json("status").get("notes").get("auto").isTrue();
    }

    @Test
    void initAsksOnceAndOnlyOnATerminal() {
        assertThat(repository.answering("y\n", "init").err()).doesNotContain(QUESTION);
        repository.variables.put("REKAL_TERMINAL", "in err");
        assertThat(repository.answering("y\n", "init", "--yes").err()).doesNotContain(QUESTION);
        assertThat(repository.answering("n\n", "init").err()).contains(QUESTION, "300,000 tokens a day");
        assertThat(repository.answering("y\n", "init").err()).doesNotContain(QUESTION);
        assertThat(isOn()).isFalse();

        repository.rekal("init", "--notes").succeeded();
        String since = repository.json("status").get("notes").text("since");
        repository.rekal("init", "--notes").succeeded();

        assertThat(since)
                .isNotEmpty()
                .isEqualTo(repository.json("status").get("notes").text("since"));
    }

    @Test
    void aSettingThatCameWithTheCloneAnswersNothing() {
        repository.commitText("team.config", "[rekal]\nnotes = auto\n");
        repository.git("config", "include.path", "../team.config");
        repository.variables.put("REKAL_TERMINAL", "in err");
        assertThat(isOn()).isFalse();

        assertThat(repository.answering("y\n", "init").succeeded().err()).contains(QUESTION);
        assertThat(isOn()).isTrue();
    }
}
