package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.cli.TestRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class UsageTest {
    @TempDir
    Path directory;

    @Test
    void everyCommandHasHelpWithExamplesAndIsInTheManual() {
        TestRepository repository = new TestRepository(directory, "repo");
        repository.folder = repository.home;
        String manual = Sandbox.read(Path.of(System.getProperty("rekal.root"), "docs/commands.md"));

        String overview = repository.rekal("--help").out();

        Cli.everything().getSubcommands().forEach((name, command) -> {
            if (!command.getCommandSpec().usageMessage().hidden()) {
                assertThat(repository.rekal(name, "--help").succeeded().out())
                        .contains("Usage: rekal " + name, "Examples:\n  rekal " + name)
                        .doesNotContain("${");
                assertThat(overview).contains("\n  " + name + " ");
                assertThat(manual).contains("## " + name + "\n");
                String section = manual.split("## " + name + "\n")[1].split("\n## ")[0];
                command.getCommandSpec().options().stream()
                        .filter(option -> !option.hidden())
                        .map(option -> option.longestName())
                        .filter(option -> !Set.of("--help", "--json").contains(option))
                        .forEach(option -> assertThat(section).contains(option));
                Pattern.compile("(?m)^\\| (?:`-\\w`, )?`(--[\\w-]+)")
                        .matcher(section)
                        .results()
                        .forEach(documented -> assertThat(
                                        command.getCommandSpec().optionsMap())
                                .containsKey(documented.group(1)));
            }
        });
    }

    @Test
    void wrongUsageSaysWhatToDoInAFewWords() {
        TestRepository repository = new TestRepository(directory, "repo");
        assertError(repository.rekal("search", "x"), "Run 'rekal init'");
        assertError(repository.rekal("checkpoint"), "Run 'rekal init'");
        repository.rekal("init").succeeded();

        assertError(repository.rekal("serach"), "Did you mean 'search'");
        assertError(repository.rekal("search", "--jsno"), "rekal search --help");
        assertError(repository.rekal("search", "-n", "0"), "1 or more");
        assertError(repository.rekal("search", "--since", "soon"), "2026-03-01");
        assertError(repository.rekal("search", "--role", "robot"), "human, assistant");
        assertError(repository.rekal("search", "--commit", "nope"), "not a commit");
        assertError(repository.rekal("show"), "SESSION");
        repository.folder = repository.home;
        assertError(repository.rekal("status"), "not in a git repository");
        assertThat(repository.rekal("version").out()).matches("rekal \\d+\\.\\d+\\.\\d+\n");
    }

    private static void assertError(Output output, String advice) {
        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.out()).isEmpty();
        assertThat(output.err()).startsWith("rekal: ").contains(advice);
        assertThat(output.err().lines().count()).isLessThanOrEqualTo(2);
    }
}
