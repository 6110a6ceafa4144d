package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.policy.Policy;
import rekal.engine.Integrity;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Unwanted;
import rekal.engine.policy.PolicyConsent;
import rekal.testkit.ClaudeTranscript;

class PolicyHoldTest extends TeamScenario {
    private void publishPolicy(String lines) {
        type(Policy.FILE, "[rekal]\n" + lines + "\n");
        commit("Set a policy");
        repository.git("push", "--quiet");
    }

    private void accept() {
        Repository clone = repository.open();
        new PolicyConsent(clone).accept(clone.settings().policy());
    }

    @Test
    void nothingIsSharedAnywhereUntilTheYesAndThenOnlyWhereThePolicySays() {
        Path team = repository.newRepository(repository.root.resolve("team.git"), "--bare");
        ClaudeTranscript session = repository.claude();
        work(session, "Walrus");
        publishPolicy("remote = " + team);

        assertThatThrownBy(() -> push(repository)).hasMessageContaining(Policy.ACCEPT);
        assertThatThrownBy(() -> pushByName(repository, session.id)).hasMessageContaining(Policy.ACCEPT);
        assertThatThrownBy(() -> previewedLines(repository)).hasMessageContaining(Policy.ACCEPT);
        assertThat(repository.git("ls-remote", team.toString())).isEmpty();

        accept();
        push(repository);

        assertThat(everyPack()).isEmpty();
        remote = team;
        assertThat(everyPack()).contains("Walrus");
    }

    @Test
    void aForkWithAnOlderPolicySharesNoMoreThanTheProjectsAllows() {
        publishPolicy("recall = team");
        accept();
        remote = repository.newRepository(repository.root.resolve("project.git"), "--bare");
        repository.git("remote", "add", "upstream", remote.toString());
        repository.git("config", "rekal.remote", "upstream");
        ClaudeTranscript session = repository.claude();
        work(session, "Walrus");
        type(Policy.FILE, "[rekal]\nrecall = team\nshare = notes\n");
        commit("Share only the notes");
        repository.git("push", "--quiet", "upstream", "main");

        String reason = ".rekalconfig on upstream/main sets share to notes";
        assertThatThrownBy(() -> push(repository)).hasMessageContaining(reason);
        assertThatThrownBy(() -> pushByName(repository, session.id)).hasMessageContaining(reason);
        assertThatThrownBy(() -> repository.read(view -> Bundle.of(view, List.of(), "HEAD~1")))
                .hasMessageContaining(reason);
        assertThat(problems(repository)).singleElement().asString().contains(reason);
        assertThat(everyPack()).isEmpty();

        repository.git("push", "--quiet", "origin", "main");
        accept();
        push(repository);

        assertThat(everyPack()).contains("[NOT SHARED]").doesNotContain("Please write");
    }

    @Test
    void aPolicyBlocksSharingOnlyIfItMayWantLessOfIt() {
        for (String lines : List.of("share = notes", "share = false", "redact = .", "share = maybe", "a b c")) {
            publishPolicy(lines);
            assertThat(PolicyHold.isOn(repository.open())).as(lines).isTrue();
        }
        for (String lines : List.of("share = true", "recall = team\nkeep = 90d", "redact = ACME", "writer = x")) {
            publishPolicy(lines);
            assertThat(PolicyHold.isOn(repository.open())).as(lines).isFalse();
        }
    }

    @Test
    void forgottenTextIsStillTakenBackAndNothingNewGoesAlong() {
        ClaudeTranscript session = repository.claude();
        work(session, "Walrus");
        repository.git("push", "--quiet");
        push(repository);
        work(session, "Narwhal");
        publishPolicy("remote = ../team.git");
        repository.withEngine(engine -> new Integrity(engine)
                .forgetting(Progress.NONE)
                .run(new Unwanted.Secret("it was asked for"), Progress.NONE, _ -> {}));

        assertThatThrownBy(() -> push(repository)).hasMessageContaining(Policy.ACCEPT);

        onRemote("gc", "--quiet", "--prune=now");
        assertThat(everyPack()).contains("Walrus").doesNotContain("it was asked for", "Narwhal");
    }

    @Test
    void theWorkerSharesNothingAndTheNextCommitSaysSoOnce() {
        repository.git("config", "rekal.share", "true");
        work(repository.claude(), "Walrus");
        publishPolicy("remote = ../team.git");

        repository.withEngine(engine -> new ShareRequests(engine.repository(), new Sharing(engine)).step(() -> {}));

        assertThat(everyPack()).isEmpty();
        assertThat(repository
                        .run("git", "commit", "--allow-empty", "--message", "One")
                        .err())
                .contains("rekal: nothing is shared while .rekalconfig on origin/main waits");
        assertThat(repository
                        .run("git", "commit", "--allow-empty", "--message", "Two")
                        .err())
                .isEmpty();
    }
}
