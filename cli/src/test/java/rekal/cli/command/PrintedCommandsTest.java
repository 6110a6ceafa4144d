package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;

class PrintedCommandsTest extends InRepository {
    private static final String RETRY = "final class Retry {\n    static final int MAX_ATTEMPTS = 12;\n}\n";
    private static final String SAID = "Cap the delay because of outages, then run 'rekal status' or: rekal log";

    @Test
    void commandsNameTheFolderThatWasGivenAndQuotationsStay() {
        ClaudeTranscript session = repository
                .claude()
                .human(SAID)
                .edit(repository.folder.resolve("Retry.java"), RETRY)
                .assistant("Long words. ".repeat(900))
                .assistant("Done.");
        repository.commitText("Retry.java", RETRY);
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
}
