package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.store.Store;
import rekal.testkit.Needs;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** An idle worker lets go of its repository, and its process stays for the next question. */
@Tag("long")
class DozeIT extends InSeveralRepositories {
    @BeforeEach
    void dozeSoon() {
        sandbox.variables.put("REKAL_IDLE_SECONDS", "1");
    }

    /** Returns the process in which it dozes. */
    private long add(String name) {
        enterNew(name);
        sandbox.claude().human("the secret of " + name);
        sandbox.rekal("init").succeeded();
        return awaitDoze();
    }

    private long awaitDoze() {
        Path store = sandbox.store();
        Installed.await("the worker dozes", () -> Files.isSymbolicLink(store.resolve("worker.sock")));
        return sandbox.json("status").number("worker_pid");
    }

    private long dozes() {
        return log().lines().filter(line -> line.endsWith("the worker dozes")).count();
    }

    private String log() {
        return Sandbox.read(sandbox.store().resolve("log"));
    }

    /** No JVM can start with this option, so the answer is the worker's. */
    private Output ask(String... arguments) {
        return sandbox.run(
                sandbox.folder,
                Stream.concat(
                                Stream.of("env", "REKAL_JAVA_OPTIONS=-XX:Nonsense", sandbox.program),
                                Stream.of(arguments))
                        .toList());
    }

    private static boolean runs(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    private void assertEnds(long pid, String reason) {
        Installed.await("the process has ended", () -> !runs(pid));
        assertThat(log()).contains(reason);
        assertThat(sandbox.store()).isDirectoryNotContaining("glob:**/worker.{sock,pid,path,dozing,stop}");
    }

    @Test
    void aQuestionWakesItAndGetsTheSameAnswerAsEver() {
        sandbox.useRealModel();
        long pid = add("repo");
        assertThat(sandbox.rekal("status").out()).contains("process " + pid + ", dozing");

        Output woken = ask("search", "--json", "confidential matter").succeeded();
        assertThat(woken.out()).contains("\"mode\":\"hybrid\"", "the secret of repo");
        Installed.await("it dozes again", () -> dozes() == 2);
        assertThat(awaitDoze()).isEqualTo(pid);
        assertThat(ask("search", "--json", "confidential matter")).isEqualTo(woken);

        sandbox.git("config", "rekal.background", "false");
        assertThat(sandbox.rekal("search", "--json", "confidential matter")).isEqualTo(woken);
        Installed.await("the process has ended", () -> !runs(pid));
    }

    @Test
    void aCommitWakesIt() {
        long pid = add("repo");
        sandbox.claude().human("the albatross");
        sandbox.commit("a.txt");

        Installed.await("it dozes again", () -> dozes() >= 2);
        assertThat(sandbox.json("status").number("turns")).isEqualTo(2);
        assertThat(awaitDoze()).isEqualTo(pid);
    }

    @Test
    void soDoesWorkFromACallerWhoCannotReachTheSocket() {
        long pid = add("repo");
        sandbox.claude().human("the albatross");
        Sandbox.write(new Store(sandbox.store()).captureRequest(), "");

        Installed.await("it dozes again", () -> dozes() == 2);
        assertThat(sandbox.json("status").number("turns")).isEqualTo(2);
        assertThat(awaitDoze()).isEqualTo(pid);
    }

    @Test
    void questionsThatComeTogetherAreAllAnsweredByIt() {
        add("repo");
        String eight = "for n in 1 2 3 4 5 6 7 8; do \"$0\" search secret | grep -c 'human: the secret' & done; wait";

        assertThat(sandbox.run("env", "REKAL_JAVA_OPTIONS=-XX:Nonsense", "sh", "-c", eight, sandbox.program)
                        .out())
                .isEqualTo("1\n".repeat(8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mcp", "lsp"})
    void aServersStartWakesIt(String server) {
        long pid = add("repo");
        Process started = Sandbox.unchecked(() -> sandbox.builder(sandbox.folder, List.of(sandbox.program, server))
                .redirectInput(ProcessBuilder.Redirect.PIPE)
                .start());
        try {
            Installed.await("it has woken and dozes again", () -> dozes() == 2);
        } finally {
            started.destroy();
        }
        assertThat(awaitDoze()).isEqualTo(pid);
    }

    @Test
    void theSettingsOfTheCommandThatWakesItDoNotStick() {
        long pid = add("repo");
        Map<String, String> once =
                Map.of("GIT_CONFIG_COUNT", "1", "GIT_CONFIG_KEY_0", "rekal.enabled", "GIT_CONFIG_VALUE_0", "false");
        sandbox.variables.putAll(once);
        ask("search", "secret").succeeded();
        sandbox.variables.keySet().removeAll(once.keySet());
        sandbox.claude().human("the albatross");
        sandbox.commit("a.txt");

        assertThat(ask("search", "albatross").succeeded().out()).contains("human: the albatross");
        assertThat(awaitDoze()).isEqualTo(pid);
    }

    @Test
    void itHoldsNeitherTheRepositoryNorTheModel() {
        assumeTrue(Files.isDirectory(Path.of("/proc/self")), "needs /proc");
        sandbox.useRealModel();
        Path process = Path.of("/proc/" + add("repo"));
        ask("search", "secret").succeeded();
        Installed.await("it dozes again", () -> dozes() == 2);

        Installed.await("it has let go", () -> {
            // A descriptor may be closed while they are listed.
            String held = sandbox.run(
                            "sh", "-c", "readlink \"$0\"/cwd \"$0\"/fd/*; cat \"$0\"/maps", process.toString())
                    .out();
            return held.contains("libjvm")
                    && !held.contains(sandbox.folder.toString())
                    && !held.contains(Sandbox.modelHome().toString());
        });
    }

    @Test
    @Needs("unshare")
    void itsDiskCanBeUnmountedAndThenItEnds() {
        assumeTrue(
                sandbox.run("unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt")
                                .exitCode()
                        == 0,
                "needs mounts");
        String script = """
                set -e
                mkdir disk && mount -t tmpfs none disk
                (cd disk && git init -q . && "$0" init >&2 && { "$0" search anything >&2 || true; })
                until [ -L disk/.git/rekal/worker.sock ]; do sleep 0.1; done
                read -r pid <disk/.git/rekal/worker.dozing
                for _ in $(seq 100); do umount disk && echo "$pid" && exit; sleep 0.1; done
                kill "$pid"; exit 1
                """;
        Output unmounted = sandbox.run("unshare", "-rm", "sh", "-c", script, sandbox.program);

        long pid = Long.parseLong(unmounted.succeeded().out().strip());
        Installed.await("the process has ended", () -> !runs(pid));
    }

    @Test
    void stopEndsOneRepositorysDozeAndTheLastEndsTheProcess() {
        long pid = add("first");
        assertThat(add("second")).isEqualTo(pid);

        assertThat(sandbox.rekal("stop").succeeded().out()).contains("has stopped");
        assertThat(sandbox.json("status").get("worker_pid").isPresent()).isFalse();
        enter("first");
        assertThat(ask("search", "secret").out()).contains("of first").doesNotContain("of second");
        Installed.await("it dozes again", () -> dozes() == 2);
        assertThat(sandbox.rekal("stop").succeeded().out()).contains("has stopped");
        assertEnds(pid, "it was stopped");
    }

    @Test
    void itEndsWhenNobodyComes() {
        sandbox.variables.put("REKAL_DOZE_SECONDS", "4");

        assertEnds(add("repo"), "it was not used for long");
    }

    @Test
    void itEndsWhenRekalIsUpgraded() {
        sandbox.install(sandbox.root.resolve("prefix"));
        long pid = add("repo");
        sandbox.install(sandbox.root.resolve("prefix"));

        assertEnds(pid, "rekal was upgraded");
    }

    @Test
    void itEndsWhenItsStoreIsDeleted() {
        long pid = add("repo");
        sandbox.run("rm", "-rf", sandbox.store().toString()).succeeded();

        Installed.await("the process has ended", () -> !runs(pid));
        assertThat(sandbox.store()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mv", "cp -R"})
    void aRepositoryThatIsMovedOrCopiedMeanwhileGetsAWorkerOfItsOwn(String command) {
        add("repo");
        sandbox.run("sh", "-c", command + " ../repo ../other").succeeded();
        enter("other");

        assertThat(sandbox.json("status").get("worker_pid").isPresent()).isFalse();
        assertThat(sandbox.rekal("search", "secret").succeeded().out()).contains("of repo");
        Installed.await("it has had a worker", () -> dozes() == 2);
    }

    @Test
    void aKillWhileItDozesCostsNothing() {
        long pid = add("repo");
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        Installed.await("the process has ended", () -> !runs(pid));
        assertThat(sandbox.json("status").get("worker_pid").isPresent()).isFalse();
        sandbox.claude().human("the albatross");
        sandbox.commit("a.txt");

        Installed.await("another has captured it", () -> dozes() == 2);
        assertThat(sandbox.json("status").number("turns")).isEqualTo(2);
    }
}
