package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;

class SuggestionsTest extends InRepository {
    @Test
    void anotherToolsNameAndAFilesBareNameLeadSomewhere() {
        repository.commitText("cmd/cli/cleanup.go", "package cli\n");
        repository.commitText("a/main.go", "package a\n");
        repository.commitText("b/main.go", "package b\n");

        assertThat(repository.rekal("explain").err()).contains("Did you mean 'why'?");
        assertThat(repository.json("why", "cleanup.go:1").text("path")).isEqualTo("cmd/cli/cleanup.go");
        assertThat(repository.rekal("why", "main.go:1").err()).contains("2 files", "a/main.go", "b/main.go");
    }
}
