package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class PrintedCommandsTest extends Workshop {
    private static final String SAID = "Cap the delay because of outages, then run 'rekal status' or: rekal log";

    @Test
    void commandsNameTheFolderThatWasGivenAndQuotationsStay() {
        ClaudeTranscript session = writes(next(repository.claude()).human(SAID), "Retry.java", RETRY)
                .assistant("Long words. ".repeat(900))
                .assistant("Done.");
        commit("Retry");
        repository.checkpoint();
        String folder = repository.folder.toString();
        String there = "rekal -C " + folder + " ";
        repository.folder = repository.home;

        for (String command : List.of("search outages", "why Retry.java:2", "show --limit 2 " + session.id)) {
            String out = repository
                    .rekal(("-C " + folder + " " + command).split(" "))
                    .succeeded()
                    .out();
            assertThat(out).contains(SAID, there + "show ").doesNotContain("rekal show");
            String pasted =
                    out.substring(out.indexOf(there) + "rekal ".length()).split("  #|[)\n]")[0];
            repository.rekal(pasted.split(" ")).succeeded();
        }
        assertThat(repository.rekal("-C", folder, "why", "nothing").err()).contains("'" + there + "search'");
        assertThat(repository.rekal("-C", folder, "resume", session.id).out()).startsWith("cd " + folder + " && ");
        assertThat(repository.rekal("-C", folder, "freeze").out()).contains("'" + there + "thaw ");
        SafeFiles.delete(Path.of(folder, ".git/hooks"));
        assertThat(repository.rekal("-C", folder, "status").out()).contains("'" + there + "init'");
        assertThat(repository.rekal("status", "--all").out()).contains("'" + there + "init'");
        String fresh = repository.newRepository(directory.resolve("my app")).toString();
        assertThat(repository.rekal("-C", fresh, "log").err()).contains("'rekal -C \"" + fresh + "\" init'");
        assertThat(repository.rekal("search", "--repo", fresh, "x").err()).contains("rekal -C \"" + fresh + "\" init");
        String odd = repository.newRepository(directory.resolve("my $app")).toString();
        assertThat(repository.rekal("-C", odd, "log").err()).contains("rekal -C '" + odd + "' init");
    }

    @Test
    void aRangePastTheEndIsNamedBesideTheOthers() {
        agentWrites("Retry.java", RETRY);
        commit("Retry");
        repository.checkpoint();

        Output output = repository.rekal("blame", "-L", "50,+2", "-L", "2,3", "-L", "10", "Retry.java");

        assertThat(output.out()).hasLineCount(2);
        assertThat(output.err()).contains("-L 50,+2 is past the end", "-L 10 is past the end", "lines 1 to 9");
    }
}
