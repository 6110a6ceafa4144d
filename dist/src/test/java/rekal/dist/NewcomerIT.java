package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class NewcomerIT {
    @TempDir
    Path directory;

    @Test
    void aCommitIsCapturedAndEmbeddedInTheBackgroundUnderAnyLocale() {
        try (Installed sandbox = new Installed(directory, "mön repo")) {
            sandbox.variables.remove("LC_ALL");
            sandbox.variables.putAll(Map.of("LANG", "C", "JAVA_TOOL_OPTIONS", "-Xmx1m"));
            sandbox.useRealModel();
            assertThat(sandbox.rekal("init").succeeded().err()).isEmpty();
            sandbox.claude().human("Warum ist die Größe falsch?").edit(sandbox.folder.resolve("größe.txt"), "x");
            Sandbox.write(sandbox.folder.resolve("größe.txt"), "x");
            sandbox.git("add", ".");

            assertThat(sandbox.run("git", "commit", "--quiet", "-m", "Größe")).isEqualTo(new Output(0, "", ""));
            Installed.await(
                    "there are vectors", () -> Files.isDirectory(sandbox.store().resolve("vectors")));
            Installed.await("they are complete", () -> sandbox.json("status").number("embedded") == 1);

            Output search =
                    sandbox.rekal("search", "größe", "--file", "größe.txt").succeeded();
            assertThat(search.out())
                    .contains("human: Warum ist die Größe falsch?", sandbox.git("rev-parse", "--short=7", "HEAD"));
            assertThat(search.err()).startsWith("rekal: no notes yet").hasLineCount(1);
        }
    }

    @Test
    void withoutBackgroundWorkTheHookDoesItAllAndSaysSo() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.git("config", "rekal.background", "false");
            sandbox.useRealModel();
            sandbox.rekal("init").succeeded();
            sandbox.claude().human("pelican");

            assertThat(sandbox.run("git", "commit", "--quiet", "--allow-empty", "-m", "x")
                            .err())
                    .isEqualTo("rekal: 1 session(s) captured\n");
            assertThat(sandbox.json("status").toString())
                    .contains("\"queued\":0,\"passages\":1,\"embedded\":1", "\"worker_pid\":null");
            assertThat(sandbox.root.resolve("tmp")).isEmptyDirectory();
        }
    }

    @Test
    @Tag("long")
    void theDemoFindsByMeaningAndTouchesNoAgentFolder() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.useRealModel();
            sandbox.variables.put(
                    "CLAUDE_CONFIG_DIR", sandbox.home.resolve("claude").toString());
            Path demo = sandbox.root.resolve("demo");
            sandbox.claude(demo).human("the user's own");
            List<Path> before = Sandbox.filesIn(sandbox.home);

            Output output = sandbox.rekal("demo", demo.toString()).succeeded();

            assertThat(output.err()).isEmpty();
            assertThat(output.out())
                    .containsSubsequence(
                            "fixed retry delay",
                            "avoid a fixed",
                            "rekal why",
                            "locked out quickly",
                            "evidence: lines",
                            "--state abandoned",
                            "never landed",
                            "getAccountById",
                            "only meaning",
                            "invoice",
                            "cd " + demo);
            assertThat(Sandbox.filesIn(sandbox.home)).isEqualTo(before);
            assertThat(sandbox.rekal("demo", demo.toString()).err()).contains("not empty");
            sandbox.folder = demo;
            assertThat(sandbox.rekal("search", "floating arithmetic money mistakes", "--mode", "keyword")
                            .exitCode())
                    .isEqualTo(1);
            assertThat(sandbox.json("log").get("checkpoints").items())
                    .hasSize(4)
                    .allMatch(checkpoint -> checkpoint.get("sessions").items().stream()
                                    .filter(session ->
                                            !session.get("evidence").items().isEmpty())
                                    .count()
                            == 1);
        }
    }

    @Test
    @Tag("long")
    void upgradingKeepsHooksWorkingAndUninstallingLeavesThemHarmless() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            Path prefix = sandbox.root.resolve("my prefix");

            sandbox.git("config", "rekal.background", "false");
            sandbox.install(prefix);
            sandbox.rekal("init").succeeded();

            sandbox.install(prefix);
            sandbox.install(prefix);
            sandbox.claude().human("after the upgrade");
            sandbox.commit("a.txt");
            assertThat(sandbox.json("status").number("turns")).isEqualTo(1);
            assertThat(prefix.resolve("lib/rekal").toFile().list()).hasSize(2);

            sandbox.run(
                            Installed.CHECKOUT.resolve("install.sh").toString(),
                            "--prefix",
                            prefix.toString(),
                            "--uninstall")
                    .succeeded();
            assertThat(Sandbox.filesIn(prefix)).isEmpty();
            sandbox.variables.put("PATH", "/usr/bin:/bin");
            assertThat(sandbox.run("git", "commit", "--quiet", "--allow-empty", "-m", "x"))
                    .isEqualTo(new Output(0, "", ""));
            assertThat(sandbox.store().resolve("data.db")).exists();
        }
    }

    @Test
    @Tag("long")
    void noCommandOpensANetworkSocketOrPrintsNoise() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            assumeTrue(sandbox.run("sh", "-c", "strace -o /dev/null true").exitCode() == 0, "strace cannot run here");
            sandbox.useRealModel();
            sandbox.git("config", "rekal.background", "false");
            String id = sandbox.claude().human("pelican").id;
            Path trace = sandbox.root.resolve("trace");
            String commands =
                    "\"$0\" init && git commit -q --allow-empty -m x && for c in checkpoint index status model version 'search pelican' 'show "
                            + id + "' 'query FROM/**/turns' demo clean; do \"$0\" $c || exit; done";

            Output output = sandbox.run(
                    "strace",
                    "--follow-forks",
                    "--seccomp-bpf",
                    "--trace=socket,connect",
                    "--output",
                    trace.toString(),
                    "sh",
                    "-c",
                    commands,
                    sandbox.program);

            assertThat(output.succeeded().err())
                    .startsWith("rekal: 1 session(s) captured\nrekal: no notes yet")
                    .hasLineCount(2);
            assertThat(output.out()).doesNotContainIgnoringCase("warning");
            assertThat(Sandbox.read(trace)
                            .lines()
                            .filter(line -> line.contains("connect(") && !line.contains("AF_UNIX")))
                    .isEmpty();
            assertThat(sandbox.home.toFile().list()).containsExactlyInAnyOrder(".gitconfig", ".claude", ".local");
        }
    }

    /** The image leaves out classes and data that rekal never loads. These are the uses that come nearest to them. */
    @Test
    void theImageHasWhatOtherLanguagesAndEncodingsNeed() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.rekal("init").succeeded();
            Sandbox.write(
                    sandbox.folder.resolve("wide.md"),
                    "User: Ｆüße ﬁnden задержки καθυστερήσεις المكتبات գրքերը किताबें বইগুলি புத்தகங்கள் పుస్తకాలు 重试延迟 ประเทศไทย\nAssistant: Verzögerungen connexions\n"
                            .getBytes(StandardCharsets.UTF_16));
            Sandbox.write(
                    sandbox.folder.resolve("old.md"),
                    "User: Un café à 2 €\nAssistant: Voilà\n".getBytes(Charset.forName("windows-1252")));
            sandbox.rekal("import", "--encoding", "windows-1252", "wide.md", "old.md")
                    .succeeded();

            assertThat(List.of("fusse finden", "задержка", "重试", "verzögerung", "connexion", "cafe"))
                    .allMatch(words -> sandbox.json("search", words).number("total") == 1);
        }
    }
}
