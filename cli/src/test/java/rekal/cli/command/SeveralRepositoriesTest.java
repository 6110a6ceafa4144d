package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Commands across all of a user's repositories. */
class SeveralRepositoriesTest extends InRepository {
    private static final List<String> SAID = List.of(
            "The certificate test is flaky because the clock of the runner drifts.",
            "Rename the certificate loader.",
            "The retry delay has jitter, so that clients do not wake together.",
            "Add a test for the invoice totals.",
            "The runner needs more memory for the invoice test.",
            "Explain the loader, and then the retry delay.");

    @Test
    void theCommandThatAResultPrintsWorksFromAnyFolder() {
        Path other = add("my app", SAID);
        repository.folder = repository.home;

        String found = repository.rekal("search", "--all", "jitter").succeeded().out();

        assertThat(found).startsWith("my app  ").contains("rekal -C '" + other + "' show ");
        String id = found.replaceFirst("(?s).* show (\\w+) .*", "$1");
        assertThat(repository
                        .rekal("-C", "..", "-C", "my app", "show", id)
                        .succeeded()
                        .out())
                .contains("jitter");
        assertThat(repository.rekal("-C", "nowhere", "status").err()).contains("nowhere is not a folder");
        assertThat(repository.rekal("-C").exitCode()).isEqualTo(2);
    }

    @Test
    void withoutAllNothingCrosses() {
        add("other", SAID);

        assertThat(repository.found("jitter")).isEmpty();
        assertThat(repository.found("--all", "jitter")).hasSize(1);
    }

    @Test
    @Tag("long")
    void aRepositoryThatHasMovedCostsOneLineAndOneThatWasCleanedNone() throws IOException {
        add("stays", SAID);
        Path moved = add("moves", SAID.subList(0, 1));
        repository
                .rekal("-C", add("cleaned", SAID.subList(2, 3)).toString(), "clean")
                .succeeded();
        Files.move(moved, moved.resolveSibling("elsewhere"));

        for (Output output : List.of(
                repository.rekal("search", "--all", "--mode", "keyword", "jitter"),
                repository.rekal("status", "--all"))) {
            assertThat(output.succeeded().out()).contains("stays").doesNotContain("cleaned");
            assertThat(output.err()).hasLineCount(1).contains(moved + " has moved or gone");
        }
        assertThat(repository.json("status", "--all").get("repositories").items())
                .map(entry -> entry.get("status").number("sessions"))
                .containsExactly(0L, 6L);
        repository.rekal("-C", "../elsewhere", "init").succeeded();
        assertThat(repository.rekal("status", "--all").succeeded().err()).isEmpty();
    }

    @Test
    void aListThatWasEditedByHandIsRead() {
        Path other = add("other", SAID);
        Sandbox.write(
                repository.home.resolve(".local/state/rekal/repositories"),
                "\uFEFF# mine\r\n\r\n " + other + "/ \r\n~/../other\r\n\"$HOME/../other\"\r\n");

        Output status = repository.rekal("status", "--all").succeeded();

        assertThat(status.out()).hasLineCount(1).contains("6 sessions");
        assertThat(status.err()).isEmpty();
        Path added = add("added", List.of());
        assertThat(Sandbox.read(repository.home.resolve(".local/state/rekal/repositories")))
                .contains("# mine\n", "~/../other\n")
                .endsWith(added + "\n");
    }

    @Test
    void aPathWithDotsIsTheCallersAndAWrongFilterIsNoRepositorysFault() {
        add("other", SAID);
        repository.claude().human("Write the notes").edit(repository.folder.resolve("src/notes.txt"), "x");
        repository.checkpoint();
        Path root = repository.folder;
        repository.folder = SafeFiles.createFolder(root.resolve("src"));

        Output found = repository
                .rekal("search", "--all", "--file", "../src/notes.txt")
                .succeeded();
        assertThat(found.out()).contains("Write the notes");
        assertThat(found.err()).isEmpty();
        assertThat(repository.rekal("search", "--repo", ".").out()).startsWith(root.getFileName() + "  ");
        assertThat(repository.rekal("search", "--all", "--since", "junk").err()).startsWith("rekal: --since 'junk'");
    }

    private Path add(String name, List<String> prompts) {
        Path first = repository.folder;
        Path added = repository.newRepository(repository.root.resolve(name));
        repository.folder = added;
        prompts.forEach(prompt -> repository.claude().human(prompt));
        repository.rekal("init").succeeded();
        repository.folder = first;
        return added;
    }
}
