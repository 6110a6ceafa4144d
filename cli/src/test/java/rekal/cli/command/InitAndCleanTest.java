package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.store.SafeFiles;
import rekal.cli.TestRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** What {@code init}, {@code status} and {@code clean} say of the hooks. */
class InitAndCleanTest {
    private static final List<String> THEIRS = List.of("pre-push", "post-checkout", "post-commit", "post-merge");

    @TempDir
    Path directory;

    private TestRepository repository;
    private Path hooks;

    @BeforeEach
    void create() {
        repository = new TestRepository(directory, "repo");
        hooks = repository.folder.resolve(".git/hooks");
    }

    private void assertACommitIsCaptured() {
        String session = repository.claude().human("hooked").id;
        assertThat(repository.capturedAt(repository.commit("a.txt"))).containsExactly(session);
        assertThat(repository.json("status").get("problems").texts()).isEmpty();
        assertThat(repository.git("status", "--porcelain")).isEmpty();
    }

    @Test
    void initIsSafeToRepeatAndCleanRestoresEverything() {
        List<String> before = Sandbox.describeFilesIn(hooks);
        repository.claude().human("already there");
        assertThat(repository.rekal("init").err()).contains("1 session(s) captured");
        List<String> installed = Sandbox.describeFilesIn(hooks);
        assertThat(repository.rekal("init").succeeded().err()).doesNotContain("captured");
        assertThat(Sandbox.describeFilesIn(hooks)).isEqualTo(installed);
        assertThat(Sandbox.unchecked(
                        () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(repository.store()))))
                .isEqualTo("rwx------");
        assertACommitIsCaptured();

        repository.rekal("clean").succeeded();

        assertThat(Sandbox.describeFilesIn(hooks)).isEqualTo(before);
        assertThat(repository.found("already")).hasSize(1);
    }

    @Test
    void printsTheLineForATrackedHookAndThatLineWorks() {
        Sandbox.script(repository.folder.resolve(".githooks/reference-transaction"), "#!/bin/sh\n");
        Path tracked = Sandbox.script(repository.folder.resolve(".githooks/post-commit"), "#!/bin/sh -e\n");
        repository.git("config", "core.hooksPath", ".githooks");
        repository.git("add", ".");
        repository.commit("a.txt");

        String line = repository
                .rekal("init")
                .succeeded()
                .out()
                .lines()
                .filter(text -> text.contains("/rekal/hook"))
                .findFirst()
                .orElseThrow();
        assertThat(repository.git("status", "--porcelain")).isEmpty();
        assertThat(repository.json("status").get("problems").texts())
                .hasSize(2)
                .first()
                .asString()
                .contains("post-commit");

        Sandbox.append(tracked, line + "\n");
        Sandbox.script(tracked.resolveSibling("post-merge"), "#!/bin/sh\n" + line.replace("-commit", "-merge") + "\n");
        repository.git("add", ".");
        assertACommitIsCaptured();
        repository.rekal("clean", "--purge", "--yes").succeeded();
        assertThat(repository.run(tracked.toString())).isEqualTo(new Output(0, "", ""));
        assertThat(repository.git("status", "--porcelain", "--ignored")).isEmpty();
    }

    @Test
    void statusNoticesAHookThatIsGoneAndInitRepairsIt() throws IOException {
        repository.rekal("init").succeeded();
        Files.delete(hooks.resolve("reference-transaction"));

        assertThat(repository.rekal("status").out())
                .contains("the reference-transaction hook does not call rekal", "rekal init");
        repository.rekal("init").succeeded();
        assertACommitIsCaptured();
    }

    @Test
    void purgeAsksFirst() {
        repository.rekal("init").succeeded();

        assertThat(repository.answering("", "clean", "--purge").exitCode()).isEqualTo(2);
        assertThat(repository.answering("n\n", "clean", "--purge").exitCode()).isEqualTo(1);
        assertACommitIsCaptured();
        repository.answering("y\n", "clean", "--purge").succeeded();
        assertThat(repository.store()).doesNotExist();
    }

    @Test
    void aToolFindsItsHooksFreeAndKeepsThemAsItWroteThem() {
        repository.rekal("init").succeeded();
        Path remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
        Path trace = repository.root.resolve("trace");
        String script = "#!/bin/sh\necho ${0##*/} >> " + trace + "\n";
        for (String name : THEIRS) {
            assertThat(hooks.resolve(name)).doesNotExist();
            Sandbox.script(hooks.resolve(name), script);
        }
        repository.rekal("clean").succeeded();
        repository.rekal("init").succeeded();
        String session = repository.claude().human("hooked").id;
        String commit = repository.commit("a.txt");
        repository.git("push", "--quiet", "origin", "main");

        assertThat(THEIRS).allSatisfy(name -> assertThat(hooks.resolve(name)).hasContent(script));
        assertThat(trace).hasContent("post-commit\npre-push");
        assertThat(SafeFiles.list(repository.store().resolve("queue"))).hasSize(1);
        assertThat(repository.capturedAt(commit)).containsExactly(session);
        assertThat(repository.json("status").get("hooks").fields())
                .containsOnlyKeys(THEIRS)
                .allSatisfy((_, installed) -> assertThat(installed.isTrue()).isTrue());
    }
}
