package rekal.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import rekal.testkit.Jsons;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Runs the step of {@code action.yml} as GitHub's runner does, and checks what must hold for every run. */
final class ActionJob {
    /** The values of the expressions in {@code action.yml}, such as {@code inputs.remote}. */
    final Map<String, String> context = new HashMap<>();

    final Sandbox runner;
    String event = "pull_request";
    boolean fromFork;

    private final Path temporary;
    private final Path summary;
    private final Path commands;
    private final String baseCommit;

    ActionJob(Path directory, LoopbackForge forge, String baseCommit) {
        this.baseCommit = baseCommit;
        runner = new Sandbox(directory, "workspace");
        temporary = Sandbox.unchecked(() -> Files.createDirectory(runner.root.resolve("temporary files")));
        summary = runner.root.resolve("summary");
        commands = Sandbox.write(runner.root.resolve("commands"), "");
        context.put("github.token", LoopbackForge.JOB_TOKEN);
        context.put("github.action_repository", "tools/rekal");
        for (String program : List.of("git", "curl", "jq", "env", "base64")) {
            Sandbox.script(
                    runner.root.resolve("bin").resolve(program),
                    "#!/bin/sh\necho \"$0 $*\" >>'%s'\nexec '%s' \"$@\"\n"
                            .formatted(commands, Sandbox.onPath(program).orElseThrow()));
        }
        Platform platform = Platform.current();
        runner.variables.putAll(Map.of(
                "PATH",
                runner.root.resolve("bin") + ":" + runner.variables.get("PATH"),
                "no_proxy",
                "127.0.0.1",
                "RUNNER_TEMP",
                temporary.toString(),
                "RUNNER_OS",
                platform.mac() ? "macOS" : "Linux",
                "RUNNER_ARCH",
                platform.arm() ? "ARM64" : "X64"));
        runner.variables.putAll(Map.of(
                "GITHUB_ACTION_PATH", Installed.CHECKOUT.toString(),
                "GITHUB_SERVER_URL", forge.address(),
                "GITHUB_API_URL", forge.address() + "/api",
                "GITHUB_REPOSITORY", LoopbackForge.REPOSITORY,
                "GITHUB_WORKSPACE", runner.folder.toString(),
                "GITHUB_STEP_SUMMARY", summary.toString()));
    }

    /** Returns the one line of the log. */
    String run() {
        String action = Sandbox.read(Installed.CHECKOUT.resolve("action.yml"));
        Pattern.compile("(?m)^ +(\\w+): \\$\\{\\{ (\\S+) }}$")
                .matcher(action)
                .results()
                .forEach(entry -> runner.variables.put(entry.group(1), context.getOrDefault(entry.group(2), "")));
        runner.variables.put("GITHUB_EVENT_NAME", event);
        runner.variables.put(
                "GITHUB_EVENT_PATH",
                Sandbox.write(runner.root.resolve("event.json"), payload()).toString());
        Sandbox.write(summary, "");

        Output log = runner.run("bash", "-e", "-c", action.replaceFirst("(?s).*- run: ([^\n]*).*", "$1"))
                .succeeded();

        assertThat(log.err()).isEmpty();
        assertThat(log.out()).matches("::(notice|warning)::rekal: .*\n").doesNotContain("##[");
        for (String token : List.of(LoopbackForge.JOB_TOKEN, context.getOrDefault("inputs.remote-token", "no token"))) {
            assertThat(log.out() + summary() + Sandbox.read(commands))
                    .doesNotContain(
                            token, Base64.getEncoder().encodeToString(("x-access-token:" + token).getBytes(UTF_8)));
        }
        assertThat(temporary).isEmptyDirectory();
        assertThat(ProcessHandle.allProcesses()
                        .map(process -> process.info().commandLine().orElse("")))
                .noneMatch(command -> command.contains(temporary.toString()));
        return log.out().strip();
    }

    String summary() {
        return Sandbox.read(summary);
    }

    private String payload() {
        return Jsons.write(Map.of(
                "pull_request",
                Map.of(
                        "number", LoopbackForge.PULL_REQUEST,
                        "base", Map.of("ref", "main", "sha", baseCommit, "repo", Map.of("id", 1)),
                        "head", Map.of("repo", Map.of("id", fromFork ? 2 : 1)))));
    }
}
