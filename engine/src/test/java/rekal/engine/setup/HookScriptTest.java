package rekal.engine.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.engine.policy.PolicyConsent;
import rekal.testkit.Sandbox;

class HookScriptTest extends InEngineRepository {
    private void addRemote() {
        Path remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
    }

    /** Whether the hook has left that request for the worker since the last call. */
    private boolean askedFor(String action) {
        return repository.store().resolve("share.wanted-" + action).toFile().delete();
    }

    @Test
    void aPushAsksToShareAPullAsksToSyncAndAFetchAsksNothing() {
        addRemote();
        repository.git("config", "rekal.share", "true");
        repository.commit("a.txt");
        repository.commit("b.txt");
        assertThat(askedFor("push")).isFalse();
        repository.git("push", "--quiet", "origin", "main");
        assertThat(askedFor("push")).isTrue();

        repository.git("reset", "--quiet", "--hard", "HEAD~");
        repository.git("update-ref", "-d", "refs/remotes/origin/main");
        repository.git("fetch", "--quiet");
        assertThat(List.of(askedFor("push"), askedFor("sync"))).containsOnly(false);
        repository.git("pull", "--quiet", "origin", "main");
        assertThat(List.of(askedFor("push"), askedFor("sync"))).containsExactly(false, true);
    }

    @Test
    void notesAskToShareTooAndNoValueKeepsTheOtherSettingsFromBeingRead() {
        addRemote();
        for (String value : List.of("notes", "Notes", "yes", "false", "not so")) {
            repository.git("config", "rekal.share", value);
            repository.commitText("a.txt", value);
            repository.git("push", "--quiet", "origin", "main");
            assertThat(askedFor("push")).as(value).isEqualTo(value.endsWith("es"));
        }

        repository.git("config", "rekal.share", "notes");
        repository.git("config", "rekal.enabled", "no");
        String commit = repository.commit("b.txt");
        assertThat(repository.store().resolve("queue").toFile().list()).noneMatch(name -> name.startsWith(commit));
    }

    @Test
    void aPolicyAsksToShareOnceItIsAccepted() {
        addRemote();
        for (String value : List.of("notes", "false", "true")) {
            repository.commitText(".rekalconfig", "[rekal]\nshare = " + value + "\n");
            repository.git("push", "--quiet", "origin", "main");
            assertThat(askedFor("push")).as("before the yes to " + value).isEqualTo(value.equals("false"));

            new PolicyConsent(repository.open())
                    .accept(repository.open().settings().policy());
            repository.commitText("a.txt", value);
            repository.git("push", "--quiet", "origin", "main");
            assertThat(askedFor("push")).as(value).isEqualTo(!value.equals("false"));
        }
    }

    @Test
    void manyRefsRunTheScriptOnlyAFewTimesAndTheNextPushStillAsksToShare() {
        addRemote();
        repository.commit("a.txt");
        String script = Sandbox.read(repository.store().resolve("hook"));
        Path runs = Sandbox.write(repository.root.resolve("runs"), "");
        Sandbox.write(repository.store().resolve("hook"), "echo >> " + runs + "\n" + script);
        repository.git("pack-refs", "--all");
        assertThat(runs).isEmptyFile();

        Stream<String> branches = IntStream.range(0, 30).mapToObj(number -> "main:refs/heads/b" + number);
        repository.git(
                Stream.concat(Stream.of("push", "../remote.git"), branches).toArray(String[]::new));
        repository.git("fetch", "--quiet");
        repository.git("pack-refs", "--all");
        assertThat(Sandbox.read(runs).length()).isBetween(5, 7);

        repository.git("config", "rekal.share", "true");
        repository.git("push", "--quiet", "origin", "main");
        assertThat(askedFor("push")).isTrue();
    }
}
