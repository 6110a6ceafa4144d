package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/**
 * Runs a real agent with the built program, against a scripted model and without a network. Only
 * {@code mvn verify -Pagents} runs it. Each agent's version, log and results stay in {@code dist/target/agents}.
 */
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("agents")
@Needs("npm")
abstract class WithRealAgent<A extends RealAgent> {
    private static final Path BUILD = Path.of(System.getProperty("rekal.root"), "dist", "target");
    /** Without its brackets, which Gemini CLI escapes. */
    static final String TAG = "rekal-record";

    final A agent;
    private final Class<?> sessions;
    private final Path installation;
    private final Path results;
    private boolean isolated;

    /** {@code sessions} is the program that runs inside the {@link Isolation}, and leaves its results in files. */
    WithRealAgent(A agent, Class<?> sessions, String resultsFolder) {
        this.agent = agent;
        this.sessions = sessions;
        installation = BUILD.resolve("agents").resolve(agent.name());
        results = installation.resolve(resultsFolder);
    }

    /** The scratch folder lies outside the checkout, since agents read settings from the folders above theirs. */
    @BeforeAll
    void runSessions(@TempDir Path scratch) throws IOException, InterruptedException {
        Path home = Files.createDirectories(scratch.resolve("home"));
        Optional<Isolation> isolation = Isolation.find(home);
        isolated = isolation.isPresent();
        if (!isolated) {
            return;
        }
        SafeFiles.delete(results);
        Files.createDirectories(results);
        run(
                new ProcessBuilder(
                        "npm",
                        "install",
                        "--prefix",
                        installation.toString(),
                        "--ignore-scripts",
                        "--save-exact",
                        "--no-audit",
                        "--no-fund",
                        "--no-update-notifier",
                        agent.npmPackage() + "@" + wantedVersion()),
                "npm.log");
        recordVersion();
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dstdout.encoding=UTF-8",
                "-Duser.home=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                sessions.getName(),
                agent.name(),
                installation.resolve("node_modules").toString(),
                BUILD.resolve("rekal/bin/rekal").toString(),
                scratch.toString(),
                results.toString());
        run(isolation.orElseThrow().builder(home, command), "sessions.log");
    }

    private String wantedVersion() {
        String choice = System.getProperty("rekal.agents", "pinned");
        return switch (choice) {
            case "pinned" -> agent.pinnedVersion();
            case "latest" -> "latest";
            default -> throw new IllegalArgumentException("rekal.agents must be pinned or latest, not " + choice);
        };
    }

    private void recordVersion() {
        Path manifest =
                installation.resolve("node_modules").resolve(agent.npmPackage()).resolve("package.json");
        String version = JsonText.parse(Sandbox.read(manifest)).text("version");
        String line = "%s %s (pinned: %s)\n".formatted(agent.npmPackage(), version, agent.pinnedVersion());
        Sandbox.write(installation.resolve("version"), line);
        System.out.print(line);
    }

    @BeforeEach
    void skipWithoutIsolation() {
        assumeTrue(isolated, "no network namespace can be made here");
    }

    final String read(String result) {
        return Sandbox.read(results.resolve(result));
    }

    private void run(ProcessBuilder builder, String logName) throws IOException, InterruptedException {
        Path log = results.resolve(logName);
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            boolean succeeded = process.waitFor(10, TimeUnit.MINUTES) && process.exitValue() == 0;
            assertThat(succeeded)
                    .withFailMessage(() -> "failed or took too long; " + log + " says:\n" + Sandbox.read(log))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
    }
}
