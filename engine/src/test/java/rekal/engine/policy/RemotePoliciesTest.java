package rekal.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.policy.Policy;
import rekal.engine.TeamScenario;

/** {@code origin} is a fork of {@code upstream}, and both start with one policy, which is accepted. */
class RemotePoliciesTest extends TeamScenario {
    private static final String START = "[rekal]\nrecall = team\n";

    private Path project;

    @BeforeEach
    void fork() {
        project = repository.newRepository(repository.root.resolve("project.git"), "--bare");
        repository.git("remote", "add", "upstream", project.toString());
        adoptInTheFork(START);
        repository.git("push", "--quiet", "upstream", "main");
    }

    private void adoptInTheFork(String text) {
        repository.commitText(Policy.FILE, text);
        repository.git("push", "--quiet", "origin", "main");
        new PolicyConsent(repository.open()).accept(repository.open().settings().policy());
    }

    private void commitUpstream(String file, String text) {
        repository.git("switch", "--quiet", "--detach", "upstream/main");
        repository.commitText(file, text);
        repository.git("push", "--quiet", "upstream", "HEAD:main");
        repository.git("switch", "--quiet", "main");
    }

    private String hold() {
        return PolicyStatus.hold(repository.open()).orElse("");
    }

    @Test
    void aNewerPolicyStopsSharingAnywhereOnlyIfItMayWantLess() {
        Map.of(
                        START + "share = notes\n",
                        "sets share to notes",
                        "# old line ends\r[rekal]\rshare = notes\r",
                        "sets share to notes",
                        "\uFEFF[rekal]\r\nshare = NOTES\r\n",
                        "sets share to notes",
                        START + "remote = https://me:hunter2@example.com/talk.git\n",
                        "sets remote to https://example.com/talk.git",
                        START + "redact = ACME\n",
                        "has a pattern",
                        START + "share = maybe\n",
                        "cannot be read",
                        START + "a b c\n",
                        "cannot be read")
                .forEach((text, reason) -> {
                    commitUpstream(Policy.FILE, text);
                    assertThat(hold()).as(text).contains(".rekalconfig on upstream/main", reason);
                });
        assertThat(PolicyStatus.of(repository.open()).blocksSharing()).isTrue();
        for (String line : List.of("share = true", "share = false", "keep = 90d", "# a comment", "remote = origin")) {
            commitUpstream(Policy.FILE, START + line + "\n");
            assertThat(hold()).as(line).isEmpty();
        }
    }

    @Test
    void theClonesOwnSettingsCanMeetIt() {
        commitUpstream(Policy.FILE, START + "share = notes\nredact = ACME\n");
        repository.git("config", "rekal.share", "notes");
        assertThat(hold()).contains("has a pattern");
        repository.git("config", "rekal.redact", "ACME");
        assertThat(hold()).isEmpty();

        commitUpstream(Policy.FILE, START + "share = false\n");
        assertThat(hold()).contains("sets share to false");
    }

    @Test
    void aForkThatLoosensThePolicyIsStillHeldToItWhereTheProjectGetsThePacks() {
        commitUpstream(Policy.FILE, START + "share = notes\n");
        repository.git("merge", "--quiet", "upstream/main");
        adoptInTheFork(START);
        commitUpstream("later.txt", "The project goes on.\n");
        assertThat(hold()).isEmpty();

        for (String remote : List.of("upstream", project.toString(), "file://" + project + "/", "../project")) {
            repository.git("config", "rekal.remote", remote);
            assertThat(hold()).as(remote).contains("upstream/main sets share to notes");
        }
        repository.git("config", "--unset", "rekal.remote");
        repository.git("remote", "set-url", "--push", "origin", project.toString());
        assertThat(hold()).contains("upstream/main sets share to notes");
        repository.git("remote", "set-url", "--push", "origin", remote.toString());
        repository.git("remote", "rename", "upstream", "acme");
        repository.git("config", "remote.pushDefault", "acme");
        assertThat(hold()).contains("acme/main sets share to notes");
    }

    @Test
    void soIsOneThatSharesThroughTheRemoteWhichTheProjectsPolicyNames() {
        String named = START + "remote = ../talk.git\n";
        commitUpstream(Policy.FILE, named + "share = notes\n");
        repository.git("merge", "--quiet", "upstream/main");
        adoptInTheFork(named);

        assertThat(hold()).contains("upstream/main sets share to notes");
    }

    @Test
    void aClonesOwnSettingStillBeatsWhatItsUserHasAccepted() {
        adoptInTheFork(START + "share = notes\n");
        commitUpstream(Policy.FILE, START + "share = notes\nkeep = 1y\n");
        repository.git("config", "rekal.remote", "upstream");
        repository.git("config", "rekal.share", "true");

        assertThat(hold()).isEmpty();
    }
}
