package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.cli.command.Cli;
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

        Cli.everything().getSubcommands().forEach((name, command) -> {
            if (!command.getCommandSpec().usageMessage().hidden()) {
                assertThat(repository.rekal(name, "--help").succeeded().out())
                        .contains("Usage: rekal " + name, "Examples:\n  rekal " + name)
                        .doesNotContain("${");
                assertThat(repository.rekal("--help").out()).contains("\n  " + name + " ");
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

    @Test
    void theShellsCompleteCommandsAndOptions() {
        TestRepository repository = new TestRepository(directory, "repo");
        Path script = Sandbox.write(
                repository.root.resolve("completion"),
                repository.rekal("completion", "bash").succeeded().out());
        Map.of(
                        "th",
                        "thaw",
                        "thaw --w",
                        "--worktree",
                        "report status --ma",
                        "--markdown",
                        "search --state ab",
                        "abandoned",
                        "report ch",
                        "check",
                        "export -o x",
                        "")
                .forEach((typed, offered) -> assertThat(repository
                                .run(
                                        "bash",
                                        "-c",
                                        ". \"$0\"; COMP_WORDS=(rekal $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _rekal; echo ${COMPREPLY[*]}",
                                        script.toString(),
                                        typed)
                                .out())
                        .isEqualTo(offered + "\n"));
        assumeTrue(repository.run("sh", "-c", "command -v zsh").exitCode() == 0);
        Sandbox.write(script, repository.rekal("completion", "zsh").succeeded().out());
        assertThat(repository
                        .run(
                                "zsh",
                                "-c",
                                ". \"$0\"; compadd() { echo $@ }; words=(rekal report --period ''); CURRENT=4; $_comps[rekal]",
                                script.toString())
                        .out())
                .contains("week month quarter year");
    }

    private static void assertError(Output output, String advice) {
        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.out()).isEmpty();
        assertThat(output.err()).startsWith("rekal: ").contains(advice);
        assertThat(output.err().lines().count()).isLessThanOrEqualTo(2);
    }

    @Test
    void everyLinkOfTheManualLeadsSomewhere() {
        Path root = Path.of(System.getProperty("rekal.root"));
        Stream.concat(Stream.of(root.resolve("README.md")), Sandbox.filesIn(root.resolve("docs")).stream())
                .filter(page -> page.toString().endsWith(".md"))
                .forEach(page -> Pattern.compile("]\\((?!https:)([^)#]*)(?:#([^)]*))?\\)")
                        .matcher(Sandbox.read(page))
                        .results()
                        .forEach(link -> {
                            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                            assertThat(target).as(page + link.group()).exists();
                            if (link.group(2) != null) {
                                assertThat(Sandbox.read(target)
                                                .lines()
                                                .filter(line -> line.startsWith("#"))
                                                .map(heading -> heading.toLowerCase(Locale.ROOT)
                                                        .replaceAll("^#+ |[^\\w -]", "")
                                                        .replace(' ', '-')))
                                        .as(page + link.group())
                                        .contains(link.group(2));
                            }
                        }));
    }
}
