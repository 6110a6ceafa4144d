package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/** Beside the real git-lfs and jj. Only {@code mvn verify -Ptools} runs it. */
@Tag("tools")
class RealToolsIT {
    @TempDir
    Path directory;

    private static Path addRemote(Installed sandbox) {
        Path remote = sandbox.newRepository(sandbox.root.resolve("remote.git"), "--bare");
        sandbox.git("remote", "add", "origin", remote.toUri().toString());
        return remote;
    }

    /** Has an agent write a file. Returns the session's id. */
    private static String agentWrites(Installed sandbox, String name) {
        String code = "int attemptsBeforeGivingUpOn" + name + " = 12;\n";
        ClaudeTranscript session = sandbox.claude();
        session.time = Instant.now().minusSeconds(5);
        session.human("Write " + name).edit(Sandbox.write(sandbox.folder.resolve(name), code), code);
        return session.id;
    }

    private static String capturedAt(Installed sandbox, String commit) {
        return sandbox.rekal(
                        "query",
                        "SELECT native_id FROM checkpoints c JOIN checkpoint_sessions ON checkpoint_id = c.id"
                                + " JOIN sessions s ON s.id = session_id WHERE git_sha = '" + commit + "'")
                .succeeded()
                .out();
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    @Needs("git-lfs")
    void largeFilesArrive(boolean rekalFirst, boolean share) {
        try (Installed sandbox = new Installed(directory, "repo")) {
            Path remote = addRemote(sandbox);
            sandbox.git("lfs", "install", "--skip-repo");
            sandbox.git("config", "rekal.share", String.valueOf(share));
            if (rekalFirst) {
                sandbox.rekal("init").succeeded();
            }
            sandbox.git("lfs", "track", "*.bin");
            if (!rekalFirst) {
                sandbox.rekal("init").succeeded();
            }
            String session = agentWrites(sandbox, "Retry");
            sandbox.git("add", "--all");
            String commit = sandbox.commitText("large.bin", "large\n");
            sandbox.git("push", "--quiet", "origin", "main");

            sandbox.git("clone", "--quiet", remote.toUri().toString(), "../clone");
            assertThat(sandbox.git("cat-file", "blob", "HEAD:large.bin")).contains("oid sha256:");
            assertThat(sandbox.root.resolve("clone/large.bin")).hasContent("large");
            assertThat(capturedAt(sandbox, commit)).contains(session);
            if (share) {
                Installed.await(
                        "the pack is on the remote",
                        () -> sandbox.git("ls-remote", "origin").contains("refs/rekal/packs/"));
            } else {
                assertThat(sandbox.git("ls-remote", "origin")).doesNotContain("refs/rekal/");
            }
            List.of("install", "update", "uninstall").forEach(command -> sandbox.git("lfs", command));
            assertThat(sandbox.folder.resolve(".git/hooks/pre-push")).doesNotExist();
            assertThat(sandbox.json("status").get("problems").texts()).isEmpty();
        }
    }

    /** jj has an address of its own, which may be git's, another or none. */
    @ParameterizedTest
    @ValueSource(strings = {"dev@example.com", "other@example.com", ""})
    @Needs("jj")
    void jjsCommitsAreCaptured(String address) {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.variables.put("JJ_EMAIL", address);
            sandbox.commit("README");
            sandbox.run("jj", "git", "init", "--colocate").succeeded();
            sandbox.rekal("init").succeeded();
            int number = 0;
            for (String step : List.of("@- commit -m one", "@- new", "@- squash -m two", "@ describe -m three")) {
                String[] revisionAndCommand = step.split(" ", 2);
                String session = agentWrites(sandbox, "File" + number++);
                sandbox.run("jj", revisionAndCommand[1].split(" ")).succeeded();
                String commit = sandbox.run("jj", "log", "--no-graph", "-T", "commit_id", "-r", revisionAndCommand[0])
                        .out();
                assertThat(capturedAt(sandbox, commit)).as(step).contains(session);
            }
        }
    }

    @Test
    @Needs("jj")
    void whatJjFetchesIsNotCaptured() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            Path remote = addRemote(sandbox);
            sandbox.commit("README");
            sandbox.git("push", "--quiet", "origin", "main");
            sandbox.run("jj", "git", "init", "--colocate").succeeded();
            sandbox.rekal("init").succeeded();
            sandbox.git("clone", "--quiet", remote.toString(), "../theirs");
            sandbox.git("-C", "../theirs", "commit", "--quiet", "--allow-empty", "--message", "From elsewhere");
            sandbox.git("-C", "../theirs", "push", "--quiet");
            sandbox.claude().human("Not committed yet");

            // jj itself fetches only with git 2.41 or newer.
            sandbox.run("sh", "-c", "jj git fetch || git fetch").succeeded();
            sandbox.run("jj", "new", "main@origin").succeeded();

            assertThat(sandbox.git("log", "-1", "--format=%s")).isEqualTo("From elsewhere");
            assertThat(sandbox.json("status").number("turns")).isZero();
        }
    }
}
