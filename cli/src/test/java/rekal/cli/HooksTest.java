package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class HooksTest {
    @TempDir
    Path directory;

    private TestRepository repository;
    private Path hooks;
    private Path trace;

    @BeforeEach
    void create() {
        repository = new TestRepository(directory, "repo");
        hooks = repository.folder.resolve(".git/hooks");
        trace = repository.root.resolve("trace");
    }

    private void assertACommitIsCaptured() {
        String session = repository.claude().human("hooked").id;
        assertThat(repository.capturedAt(repository.commit("a.txt"))).containsExactly(session);
        assertThat(repository.json("status").get("problems").texts()).isEmpty();
        assertThat(repository.git("status", "--porcelain")).isEmpty();
    }

    /** The path, mode and content of every file below a folder. */
    private static List<String> snapshot(Path folder) {
        return Sandbox.filesIn(folder).stream()
                .map(file -> file + " " + Files.isSymbolicLink(file) + Files.isExecutable(file) + Sandbox.read(file))
                .toList();
    }

    @Test
    void initIsSafeToRepeatAndCleanRestoresEverything() {
        List<String> before = snapshot(hooks);
        repository.claude().human("already there");
        assertThat(repository.rekal("init").err()).contains("1 session(s) captured");
        List<String> installed = snapshot(hooks);
        assertThat(repository.rekal("init").succeeded().err()).doesNotContain("captured");
        assertThat(snapshot(hooks)).isEqualTo(installed);
        assertThat(Sandbox.unchecked(
                        () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(repository.store()))))
                .isEqualTo("rwx------");
        assertACommitIsCaptured();

        repository.rekal("clean").succeeded();

        assertThat(snapshot(hooks)).isEqualTo(before);
        assertThat(repository.found("already")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/sh -eu\necho \"${0##*/} $(cat \"${0%/*}/helper\")\" >> TRACE\nexit 3",
                "echo \"${0##*/} $(cat \"${0%/*}/helper\")\" >> TRACE\n",
                "#!/usr/bin/env perl\nmy ($dir, $name) = $0 =~ m{(.*)/(.*)}; open my $in, '<', \"$dir/helper\"; open my $out, '>>', 'TRACE'; print $out \"$name \", <$in>, \"\\n\";"
            })
    void runsBesideAHookInAnyLanguage(String script) {
        Sandbox.write(hooks.resolve("helper"), "neighbour");
        Sandbox.script(hooks.resolve("post-commit"), script.replace("TRACE", trace.toString()));
        List<String> before = snapshot(hooks);
        repository.rekal("init").succeeded();
        repository.rekal("init").succeeded();

        assertACommitIsCaptured();
        assertThat(trace).hasContent("post-commit neighbour");
        repository.rekal("clean").succeeded();
        assertThat(snapshot(hooks)).isEqualTo(before);
        assertThat(hooks.resolveSibling("hooks.rekal")).doesNotExist();
    }

    @Test
    void leavesALinkedScriptAndADisabledHookAsTheyAre() throws IOException {
        Sandbox.script(repository.folder.resolve("scripts/hook"), "#!/bin/sh\necho ran >> " + trace + "\n");
        repository.git("add", ".");
        repository.commit("a.txt");
        Files.createSymbolicLink(hooks.resolve("post-commit"), Path.of("../../scripts/hook"));
        Sandbox.write(hooks.resolve("post-merge"), "#!/bin/sh\necho disabled >> " + trace + "\n");
        List<String> before = snapshot(hooks);
        repository.rekal("init").succeeded();

        assertACommitIsCaptured();
        assertThat(snapshot(hooks)).containsAll(before);
        assertThat(trace).hasContent("ran");
        repository.rekal("clean").succeeded();
        assertThat(snapshot(hooks)).isEqualTo(before);
    }

    @Test
    void aShellScriptInRekalsHookKeepsItsInputAndItsVerdict() {
        Sandbox.script(
                hooks.resolve("reference-transaction"),
                "#!/bin/bash -eu\ncat >> " + trace + ".$1\n! grep -q barred " + trace + ".$1\n");
        List<String> before = snapshot(hooks);
        repository.rekal("init").succeeded();
        assertACommitIsCaptured();

        repository.run("sh", "-c", "seq 50 | sed 's|.*|create refs/heads/b& HEAD|' | git update-ref --stdin");
        assertThat(Sandbox.read(Path.of(trace + ".committed")))
                .contains("refs/heads/b50\n")
                .isEqualTo(Sandbox.read(Path.of(trace + ".prepared")));
        assertThat(repository.run("git", "branch", "barred").exitCode()).isNotZero();
        repository.rekal("clean").succeeded();
        assertThat(snapshot(hooks)).isEqualTo(before);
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
    void aSharedHooksFolderIsRestoredByItsLastUser() {
        Path shared = repository.home.resolve("hooks");
        Sandbox.script(shared.resolve("post-commit"), "#!/bin/bash\ntrue\n");
        repository.git("config", "--global", "core.hooksPath", "~/hooks");
        List<String> before = snapshot(shared);
        Path first = repository.folder;
        repository.rekal("init").succeeded();
        repository.folder = repository.newRepository(repository.root.resolve("second"));
        repository.commit("a.txt");
        assertThat(repository.store()).doesNotExist();
        repository.rekal("init").succeeded();
        repository.rekal("clean").succeeded();

        repository.folder = first;
        assertACommitIsCaptured();
        repository.rekal("clean").succeeded();
        assertThat(snapshot(shared)).isEqualTo(before);
    }

    @Test
    void outlastsHuskyWritingItsFolderAnew() {
        Runnable husky = () -> {
            Sandbox.write(repository.folder.resolve(".husky/_/.gitignore"), "*");
            Sandbox.write(
                    repository.folder.resolve(".husky/_/h"),
                    "s=\"${0%/*/*}/${0##*/}\"; [ ! -f \"$s\" ] || sh -e \"$s\" \"$@\"\n");
            Sandbox.script(repository.folder.resolve(".husky/_/post-commit"), "#!/bin/sh\n. \"${0%/*}/h\"\n");
        };
        husky.run();
        repository.git("config", "core.hooksPath", ".husky/_");
        repository.rekal("init").succeeded();
        husky.run();

        assertACommitIsCaptured();
    }

    @Test
    void statusNoticesAHookThatIsGoneAndInitMendsIt() throws IOException {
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
}
