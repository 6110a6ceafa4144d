package rekal.capture.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.policy.Policy;
import rekal.capture.policy.PolicyFile;
import rekal.testkit.Sandbox;

/** All readings go through one cache, as the worker's do. */
class PolicyReaderTest {
    private static final String TEXT = "# Ours.\n[rekal]\n\tshare = notes\n\tredact = ACME-\\\\d+\n";
    private static final Policy POLICY = new Policy(Map.of("share", "notes"), List.of("ACME-\\d+"));

    private final CacheScope caches = new CacheScope();

    @TempDir
    Path directory;

    private Sandbox sandbox;

    @BeforeEach
    void makeARepository() {
        sandbox = new Sandbox(directory, "repository");
        sandbox.commit("a.txt");
    }

    private Settings settings() {
        return Repository.open(new Environment(sandbox.folder, sandbox.variables), caches)
                .settings();
    }

    private PolicyFile committing(byte[] content) {
        Sandbox.write(sandbox.folder.resolve(Policy.FILE), content);
        return committingAll();
    }

    private PolicyFile committing(String text) {
        return committing(text.getBytes(UTF_8));
    }

    private PolicyFile committingAll() {
        sandbox.git("add", "--all");
        sandbox.git("commit", "--quiet", "--allow-empty", "--message", "Policy");
        return requireNonNull(settings().policy().file());
    }

    private void cloneAndEnter(String... options) {
        String source = "file://" + sandbox.folder;
        sandbox.git("config", "uploadpack.allowFilter", "true");
        Path clone = sandbox.root.resolve("clone");
        sandbox.run(
                        "sh",
                        "-c",
                        "git clone --quiet " + String.join(" ", options) + " \"$0\" \"$1\"",
                        source,
                        clone.toString())
                .succeeded();
        sandbox.folder = clone;
    }

    @Test
    void aFileMeansTheSameHoweverItIsSaved() {
        assertThat(List.of(
                        TEXT,
                        "\uFEFF" + TEXT,
                        TEXT.replace("\n", "\r\n"),
                        TEXT.replace("\n", "\r"),
                        TEXT.strip(),
                        TEXT.replace("[rekal]\n", ""),
                        "[Rekal]\nSHARE=Notes ; why\nRedact = \"ACME-\\\\d+\"\n"))
                .allSatisfy(text ->
                        assertThat(committing(text)).isEqualTo(new PolicyFile("main", POLICY, List.of(), List.of())));
        assertThat(committing(("\uFEFF" + TEXT).getBytes(UTF_16LE)).policy()).isEqualTo(POLICY);
        assertThat(committing(TEXT.getBytes(StandardCharsets.UTF_16)).policy()).isEqualTo(POLICY);
        assertThat(committing(("\uFEFF" + TEXT).getBytes(StandardCharsets.UTF_32LE))
                        .policy())
                .isEqualTo(POLICY);
        assertThat(committing("[rekal]\nredact = \\bACME\\b\n").policy().redactions())
                .containsExactly("\\bACME\\b");

        committing(TEXT);
        sandbox.git("mv", Policy.FILE, ".RekalConfig");
        assertThat(committingAll().policy()).isEqualTo(POLICY);
    }

    @Test
    void aFileThatCannotBeReadIsNamedWithTheCauseAndBlocksSharing() {
        Map.of(
                        "[rekal]\nredact = ACME-\\d+\n",
                        "line 2 is not in git's config syntax. Write each backslash twice",
                        "rekal.remote = origin\n",
                        "line 1 is not in git's config syntax. Write [rekal]",
                        "[rekal]\nshare: notes\n",
                        "line 2",
                        "[rekal]\nshare\u00A0= notes\n",
                        "no-break space",
                        "[rekal]\nshare = \"notes\n",
                        "Close its double quotes",
                        "[rekal]\nshare = some\n",
                        "share is 'some'. Set it to true, notes or false",
                        "[rekal]\nrecall = all\n",
                        "own, team or off",
                        "[rekal]\nremote =\n",
                        "remote has no value",
                        "[rekal]\0",
                        "not text",
                        "#".repeat(70_000),
                        "larger than 64 KB")
                .forEach((text, cause) -> {
                    committing(text);
                    assertThat(settings().policy().hold().orElseThrow()).contains(cause);
                });
        assertThat(committing("[rekal]\nredact = Müller\n".getBytes(ISO_8859_1)).faults())
                .singleElement()
                .asString()
                .contains("UTF-8");
    }

    @Test
    void aLinkOrAFolderIsNotFollowed() throws IOException {
        Path file = sandbox.folder.resolve(Policy.FILE);
        Files.createSymbolicLink(
                file, Sandbox.write(sandbox.folder.resolve("other"), TEXT).getFileName());
        assertThat(committingAll().faults()).singleElement().asString().contains("symbolic link");

        Files.delete(file);
        Sandbox.write(file.resolve("config"), TEXT);
        assertThat(committingAll().faults()).singleElement().asString().contains("a folder");
        assertThat(settings().redactions()).isEmpty();
    }

    @Test
    void otherKeysAndIncludesAreNamedAndDoNothing() {
        Path included = Sandbox.write(sandbox.folder.resolve("more"), TEXT);

        PolicyFile file = committing("[include]\npath = " + included + "\n[includeIf \"gitdir:/\"]\npath = " + included
                + "\n[core]\nsshCommand = x\n[rekal]\nwriter = x\nnotes = auto\naccepted = x\n");

        assertThat(file.ignored())
                .containsExactly(
                        "include.path",
                        "includeif.gitdir:/.path",
                        "core.sshcommand",
                        "rekal.writer",
                        "rekal.notes",
                        "rekal.accepted");
        assertThat(file.policy()).isEqualTo(Policy.EMPTY);
        assertThat(settings().values()).doesNotContainKeys("rekal.writer", "rekal.notes", "rekal.redact");
        assertThat(settings().policy().hold()).isEmpty();
    }

    @Test
    void onlyNarrowPatternsHoldWithoutAYesAndTheyAddToTheUsersOwn() {
        sandbox.git("config", "rekal.redact", "own-\\d+");

        committing(TEXT + "redact = .*\nredact = (\nrecall = team\nkeep = 1d\nremote = ext::x\n");

        assertThat(settings().redactions()).containsExactly("ACME-\\d+", "own-\\d+");
        assertThat(settings().values()).doesNotContainKeys("rekal.share", "rekal.recall", "rekal.keep", "rekal.remote");
    }

    @Test
    void theWorkTreeAndOtherBranchesDoNotCount() {
        Sandbox.write(sandbox.folder.resolve(Policy.FILE), TEXT);
        assertThat(settings().policy().file()).isNull();

        sandbox.git("switch", "--quiet", "--create", "feature");
        sandbox.commitText(Policy.FILE, TEXT);
        assertThat(settings().policy().file()).isNull();

        sandbox.git("branch", "--force", "main");
        assertThat(settings().policy().asked()).isEqualTo(POLICY);
    }

    @Test
    void inACloneOnlyTheRemotesMainBranchCountsAndAFetchBringsIt() {
        sandbox.git("branch", "--move", "develop");
        String origin = sandbox.folder.toString();
        cloneAndEnter();
        Settings before = settings();
        sandbox.commitText(Policy.FILE, TEXT);
        sandbox.git("branch", "main");
        sandbox.git("tag", "refs/remotes/origin/HEAD");
        assertThat(settings()).as("a commit costs no new reading").isSameAs(before);
        assertThat(before.policy().file()).isNull();

        sandbox.git("-C", origin, "pull", "--quiet", sandbox.folder.toString(), "develop");
        sandbox.git("switch", "--quiet", "--create", "feature", "HEAD~");
        sandbox.git("fetch", "--quiet");

        assertThat(settings().policy().file())
                .isEqualTo(new PolicyFile("origin/develop", POLICY, List.of(), List.of()));
    }

    @Test
    void aCloneOfAnotherBranchAloneSharesNothingUntilItHasTheMainOne() {
        committing(TEXT);
        sandbox.git("switch", "--quiet", "--create", "feature");
        sandbox.commitText(Policy.FILE, "[rekal]\nredact = ZED\n");
        sandbox.git("switch", "--quiet", "main");
        cloneAndEnter("--depth=1", "--branch=feature");

        String hold = settings().policy().hold().orElseThrow();
        assertThat(settings().redactions()).isEmpty();
        sandbox.run("sh", "-c", hold.split("\"")[1]).succeeded();

        assertThat(settings().policy().asked()).isEqualTo(POLICY);
    }

    @Test
    void aPartialCloneSharesNothingUntilItHasTheFile() {
        committing(TEXT);
        cloneAndEnter("--filter=blob:none", "--no-checkout");

        assertThat(settings().policy().hold().orElseThrow()).endsWith("git show 'origin/main:.rekalconfig'");
        sandbox.git("show", "origin/main:.rekalconfig");

        assertThat(settings().policy().asked()).isEqualTo(POLICY);
    }

    @Test
    void aForkThatIsBehindSharesNothingUntilItHasTheProjectsPolicy() {
        String project = sandbox.folder.toString();
        String fork = sandbox.root.resolve("fork.git").toString();
        sandbox.git("clone", "--quiet", "--bare", project, fork);
        committing(TEXT);
        Path clone = sandbox.root.resolve("clone");
        sandbox.git("clone", "--quiet", fork, clone.toString());
        sandbox.folder = clone;
        sandbox.git("remote", "add", "upstream", project);
        assertThat(settings().policy().hold()).isEmpty();

        sandbox.git("fetch", "--quiet", "upstream");
        assertThat(settings().policy().hold().orElseThrow())
                .contains("origin/main has none. Merge upstream/main into that branch, and push it.")
                .doesNotContain("set-head");
        assertThat(settings().redactions()).isEmpty();

        sandbox.git("merge", "--quiet", "upstream/main");
        sandbox.git("push", "--quiet");
        assertThat(settings().policy().file()).isEqualTo(new PolicyFile("origin/main", POLICY, List.of(), List.of()));

        sandbox.git("rm", "--quiet", Policy.FILE);
        sandbox.git("commit", "--quiet", "--message", "No policy");
        sandbox.git("push", "--quiet");
        assertThat(settings().policy().hold()).as("dropped on purpose").isEmpty();
    }

    @Test
    void aRemotesHeadThatNamesAStaleBranchHidesNoPolicy() {
        sandbox.git("branch", "master");
        committing(TEXT);
        cloneAndEnter();
        sandbox.git("remote", "set-head", "origin", "master");

        String hold = settings().policy().hold().orElseThrow();
        assertThat(hold).contains("origin/master has none");
        sandbox.run("sh", "-c", hold.split("\"")[1]).succeeded();

        assertThat(settings().policy().asked()).isEqualTo(POLICY);
    }

    @Test
    void thePatternsThatHeldGoOnWhileTheFileCannotBeRead() {
        committing("[rekal]\nredact = OLD-\\\\d+\n");
        committing(TEXT + "redact = .*\n");

        for (String broken : List.of(TEXT + "redact = ZED-\\d+\n", "[rekal", "[rekal]\0", "#".repeat(70_000))) {
            committing(broken);
            assertThat(settings().redactions()).containsExactly("ACME-\\d+");
            assertThat(settings().policy().isRefused()).isTrue();
        }
        String source = sandbox.folder.toString();
        cloneAndEnter();
        assertThat(settings().redactions()).as("in a new clone").containsExactly("ACME-\\d+");

        sandbox.folder = Path.of(source);
        committing("");
        committing("[rekal");
        assertThat(settings().redactions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--filter=blob:none", "--filter=tree:0", "--depth=1"})
    void theyAlsoGoOnInACloneThatLacksObjects(String option) {
        committing(TEXT);
        Path source = sandbox.folder;
        cloneAndEnter(option);
        Path clone = sandbox.folder;
        sandbox.folder = source;
        committing("[rekal");
        sandbox.folder = clone;

        sandbox.git("fetch", "--quiet", option);

        assertThat(settings().policy().isRefused()).isTrue();
        assertThat(settings().redactions()).containsExactly("ACME-\\d+");
    }
}
