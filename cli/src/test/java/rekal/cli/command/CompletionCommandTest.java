package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.cli.TestRepository;
import rekal.testkit.Sandbox;

class CompletionCommandTest {
    @TempDir
    Path directory;

    @Test
    void bashCompletesCommandsAndOptions() {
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
    }

    @Test
    void zshCompletesAnOptionsValues() {
        TestRepository repository = new TestRepository(directory, "repo");
        assumeTrue(repository.run("sh", "-c", "command -v zsh").exitCode() == 0);
        Path script = Sandbox.write(
                repository.root.resolve("completion"),
                repository.rekal("completion", "zsh").succeeded().out());
        assertThat(repository
                        .run(
                                "zsh",
                                "-c",
                                ". \"$0\"; compadd() { echo $@ }; words=(rekal report --period ''); CURRENT=4; $_comps[rekal]",
                                script.toString())
                        .out())
                .contains("week month quarter year");
    }
}
