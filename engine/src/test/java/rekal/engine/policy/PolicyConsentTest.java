package rekal.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.capture.git.Settings;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyState;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;

class PolicyConsentTest extends InEngineRepository {
    private static final String REMOTE = "git@example.com:team/talk.git";

    private Settings settings() {
        return repository.open().settings();
    }

    private void commitPolicy(String lines) {
        repository.commitText(Policy.FILE, "[rekal]\n" + lines + "\n");
    }

    private void accept() {
        new PolicyConsent(repository.open()).accept(settings().policy());
    }

    private String state() {
        return PolicyStatus.of(repository.open()).state();
    }

    @Test
    void anAcceptedPolicyHoldsUntilAnotherIsAcceptedAlsoIfTheFileGoes() {
        commitPolicy("remote = " + REMOTE + "\nshare = true\nredact = ACME");
        assertThat(state()).isEqualTo("waits");
        accept();
        assertThat(settings().share()).isTrue();

        commitPolicy("# A comment.\nshare = YES\nredact = ACME\nredact = ZED\nwriter = x\nremote = " + REMOTE);
        assertThat(state()).isEqualTo("holds");
        assertThat(settings().redactions()).containsExactly("ACME", "ZED");

        commitPolicy("remote = https://example.com@other.example/talk.git");
        assertThat(PolicyStatus.of(repository.open()).terms())
                .hasSize(3)
                .anyMatch(term -> term.contains("goes to https://other.example/talk.git") && term.contains(REMOTE))
                .contains("Text that matches 'ACME' is no longer redacted.");
        assertThat(settings().remote()).contains(REMOTE);
        assertThat(settings().redactions()).containsExactly("ACME");

        repository.git("rm", "--quiet", Policy.FILE);
        repository.git("commit", "--quiet", "--message", "No policy");
        accept();
        assertThat(settings().remote()).contains(REMOTE);
        assertThat(settings().policy().hold()).isEmpty();

        commitPolicy("");
        assertThat(state()).isEqualTo("waits");
        accept();
        assertThat(settings().remote()).isEmpty();
        assertThat(repository.git("config", "--get-all", "rekal.accepted")).hasLineCount(1);
    }

    @Test
    void theYesIsToWhatWasShown() {
        commitPolicy("remote = " + REMOTE);
        PolicyState shown = settings().policy();
        commitPolicy("remote = git@other.example:talk.git");

        new PolicyConsent(repository.open()).accept(shown);

        assertThat(settings().remote()).contains(REMOTE);
        assertThat(state()).isEqualTo("waits");
    }

    @Test
    void aCloneFromSomeoneElseBringsNoYesAndEachUserKeepsTheirOwn() {
        commitPolicy("share = true");
        accept();

        Path otherHome = SafeFiles.createFolder(repository.root.resolve("other-home"));
        repository.variables.put("HOME", otherHome.toString());
        assertThat(settings().share()).isFalse();
        assertThat(state()).isEqualTo("waits");
        assertThat(settings().policy().hold().orElseThrow()).contains("no record");
        accept();
        assertThat(settings().share()).isTrue();

        repository.variables.put("HOME", repository.home.toString());
        assertThat(state()).isEqualTo("holds");
    }

    @Test
    void theClonesOwnSettingBeatsThePolicyWhichBeatsTheGlobalOne() {
        repository.git("config", "--global", "rekal.remote", "everywhere");
        repository.git("config", "--global", "rekal.recall", "off");
        repository.git("config", "rekal.share", "true");
        repository.git("config", "rekal.redact", "hunter2");
        commitPolicy("remote = " + REMOTE + "\nshare = notes\nredact = ACME");
        assertThat(PolicyStatus.of(repository.open()).terms())
                .contains("It sets share to notes, but this clone's own rekal.share beats that, and stays 'true'.");
        accept();

        assertThat(SettingStatus.all(settings()))
                .extracting(SettingStatus::key, SettingStatus::value, SettingStatus::origin, SettingStatus::policyValue)
                .containsExactly(
                        tuple("rekal.remote", REMOTE, "policy", null),
                        tuple("rekal.share", "true", "clone", "notes"),
                        tuple("rekal.recall", "off", "global", null),
                        tuple("rekal.keep", "forever", "default", null),
                        tuple("rekal.redact", "ACME", "policy", null),
                        tuple("rekal.redact", null, "clone", null));
        assertThat(settings().sharesOnlyNotes()).isFalse();
        assertThat(repository.problems()).anyMatch(problem -> problem.contains("beats the policy's 'notes'"));
    }

    @Test
    void aWidePatternRedactsOnlyAfterTheYesAndAnInvalidOneStopsNoCapture() {
        commitPolicy("redact = ACME-[0-9]+\nredact = the\nredact = (");
        repository.claude().human("Close the ticket ACME-12");
        assertThat(repository.capturedTurns()).containsExactly("human|Close the ticket [REDACTED]");

        accept();
        repository.claude().human("Open the door");

        assertThat(repository.capturedTurns()).contains("human|Open [REDACTED] door");
        assertThat(repository.problems()).anyMatch(problem -> problem.contains("'(' is invalid"));
    }

    @Test
    void aCommandIsRefusedEvenWithAYes() {
        commitPolicy("remote = ext::true\nshare = true");

        assertThatThrownBy(this::accept).hasMessageContaining("run a command");

        assertThat(state()).isEqualTo("refused");
        assertThat(settings().share()).isFalse();
    }

    @Test
    void aRemoteThatIsRemovedDoesNotTurnIntoAPath() {
        repository.git("remote", "add", "talk", REMOTE);
        commitPolicy("remote = talk");
        accept();
        repository.git("rm", "--quiet", Policy.FILE);
        repository.git("commit", "--quiet", "--message", "No policy");
        assertThat(settings().policy().hold()).isEmpty();

        repository.git("remote", "remove", "talk");

        assertThat(settings().policy().hold().orElseThrow()).contains("not one of this clone's remotes");
    }

    @Test
    void theTermsSayWhatTakesTheDroppedKeysPlace() {
        repository.git("config", "--global", "rekal.share", "yes");
        repository.git("config", "--global", "rekal.keep", "30d");
        commitPolicy("share = notes\nrecall = team\nkeep = 1y");
        assertThat(PolicyStatus.of(repository.open()).terms().getLast()).contains("1 year", "'rekal forget --expired'");
        accept();

        commitPolicy("");

        assertThat(PolicyStatus.of(repository.open()).terms())
                .satisfiesExactly(
                        share -> assertThat(share).contains("your global rekal.share", "the conversations behind"),
                        recall -> assertThat(recall).contains("the default", "only on your own sessions"),
                        keep -> assertThat(keep).contains("your global rekal.keep", "older than 30 days is erased"));
        repository.git("config", "rekal.keep", "6m");
        assertThat(PolicyStatus.of(repository.open()).terms().getLast())
                .contains("this clone's own rekal.keep", "That is '6m'. Set it to a period");
    }
}
