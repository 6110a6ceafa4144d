package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;

class QueriesTest extends InRepository {
    @Test
    void accentsAndFormsOfAWordDoNotMatterInOtherLanguages() {
        Map<String, String> sessions = new LinkedHashMap<>();
        Map.of(
                        "отчет",
                        "Почини отчёт",
                        "миграция",
                        "Запусти миграцию",
                        "Gebu\u0308hrenu\u0308bersicht",
                        "Die Gebührenübersicht fehlt",
                        "λογαριασμός",
                        "Δες τους λογαριασμούς",
                        "كتاب",
                        "أين الكتاب",
                        "Rechnung",
                        "Prüfe alle Rechnungen",
                        "migración",
                        "Revisa las migraciones")
                .forEach(
                        (query, said) -> sessions.put(query, repository.claude().human(said).id));
        repository.checkpoint();

        sessions.forEach((query, session) ->
                assertThat(repository.found(query)).as(query).containsExactly(session));
    }

    @Test
    void aQuotedExampleThatOccursNowhereDoesNotEmptyAQuestion() {
        String session = repository.claude().human("The trailer was glued under the subject").id;
        repository.checkpoint();
        String question = "Why was the trailer glued under the subject for messages like \"docs: something\"?";

        assertThat(repository.found(question)).containsExactly(session);
        assertThat(repository.rekal("search", question).err()).contains("no session has the quoted words");
        assertThat(repository.found("\"subject trailer\"")).isEmpty();
    }

    @Test
    void anEmptyWeekNamesTheNewestSessionAndFiltersTakeDaysInWords() {
        ClaudeTranscript old = repository.claude();
        old.time = Instant.parse("2025-03-10T10:00:00Z");
        old.human("pelican");
        repository.checkpoint();
        assertThat(List.of(
                        repository.rekal("search", "what happened last week?"),
                        repository.rekal("search", "--since", "last week")))
                .allSatisfy(output -> {
                    assertThat(output.exitCode()).isEqualTo(1);
                    assertThat(output.err()).contains("no sessions then; the newest is of 2025-03-10");
                });

        ClaudeTranscript recent = repository.claude();
        recent.time = Instant.now().minus(Duration.ofDays(7));
        recent.human("pelican");
        repository.checkpoint();

        assertThat(repository.found("--since", "last week")).containsExactly(recent.id);
        assertThat(repository.found("--until", "March 2025")).containsExactly(old.id);
        assertThat(repository
                        .rekal("search", "--since", "last week of the pelican")
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void anotherToolsNameAndAFilesBareNameLeadSomewhere() {
        repository.commitText("cmd/cli/cleanup.go", "package cli\n");
        repository.commitText("a/main.go", "package a\n");
        repository.commitText("b/main.go", "package b\n");

        assertThat(repository.rekal("explain").err()).contains("Did you mean 'why'?");
        assertThat(repository.rekal("explain").err()).contains("Did you mean 'why'?");
        assertThat(repository.json("why", "cleanup.go:1").text("path")).isEqualTo("cmd/cli/cleanup.go");
        assertThat(repository.rekal("why", "main.go:1").err()).contains("2 files", "a/main.go", "b/main.go");
    }
}
