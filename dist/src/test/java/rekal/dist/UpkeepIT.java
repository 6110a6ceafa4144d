package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Sandbox;

/** What {@code init} set up is kept right without a command of the user's. */
@Tag("long")
class UpkeepIT {
    @TempDir
    Path directory;

    @Test
    void aWorkerFollowsAHookManagerToItsFolder() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.rekal("init").succeeded();
            sandbox.rekal("stop");
            Sandbox.write(sandbox.folder.resolve(".husky/_/.gitignore"), "*");
            sandbox.git("config", "core.hooksPath", ".husky/_");

            sandbox.rekal("search", "anything");

            Installed.await(
                    "the hook is there", () -> Files.exists(sandbox.folder.resolve(".husky/_/reference-transaction")));
            assertThat(sandbox.git("status", "--porcelain")).isEmpty();
        }
    }

    @Test
    void aMergeSparesAFileOfRekalsThatTheUserHasJustAddedTo() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.commit("README");
            sandbox.git("switch", "--quiet", "--detach");
            sandbox.commitText(".mcp.json", "{}\n");
            // A branch with that name would keep the file from being hidden at all.
            sandbox.git("tag", "theirs");
            sandbox.git("switch", "--quiet", "main");
            sandbox.git("config", "rekal.background", "false");
            sandbox.rekal("init", "--agent", "claude").succeeded();
            Path servers = sandbox.folder.resolve(".mcp.json");
            Sandbox.write(servers, Sandbox.read(servers).replace("\"rekal\":", "\"mine\": {}, \"rekal\":"));

            assertThat(sandbox.run("git", "merge", "theirs").err()).contains("would be overwritten");
            assertThat(servers).content().contains("mine");
        }
    }
}
