package rekal.engine.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.EngineRepository;
import rekal.testkit.Sandbox;

class HooksTest {
    @TempDir
    Path directory;

    private EngineRepository repository;
    private Path hooks;
    private Path trace;

    @BeforeEach
    void create() {
        repository = new EngineRepository(directory, "repo");
        hooks = repository.folder.resolve(".git/hooks");
        trace = repository.root.resolve("trace");
    }

    private void assertACommitIsCaptured() {
        String session = repository.claude().human("hooked").id;
        assertThat(repository.capturedAt(repository.commit("a.txt"))).containsExactly(session);
        assertThat(repository.problems()).isEmpty();
        assertThat(repository.git("status", "--porcelain")).isEmpty();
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
        List<String> before = Sandbox.describeFilesIn(hooks);
        repository.init();
        repository.init();

        assertACommitIsCaptured();
        assertThat(trace).hasContent("post-commit neighbour");
        repository.clean();
        assertThat(Sandbox.describeFilesIn(hooks)).isEqualTo(before);
        assertThat(hooks.resolveSibling("hooks.rekal")).doesNotExist();
    }

    @Test
    void leavesALinkedScriptAndADisabledHookAsTheyAre() throws IOException {
        Sandbox.script(repository.folder.resolve("scripts/hook"), "#!/bin/sh\necho ran >> " + trace + "\n");
        repository.git("add", ".");
        repository.commit("a.txt");
        Files.createSymbolicLink(hooks.resolve("post-commit"), Path.of("../../scripts/hook"));
        Sandbox.write(hooks.resolve("post-merge"), "#!/bin/sh\necho disabled >> " + trace + "\n");
        List<String> before = Sandbox.describeFilesIn(hooks);
        repository.init();

        assertACommitIsCaptured();
        assertThat(Sandbox.describeFilesIn(hooks)).containsAll(before);
        assertThat(trace).hasContent("ran");
        repository.clean();
        assertThat(Sandbox.describeFilesIn(hooks)).isEqualTo(before);
    }

    @Test
    void aShellScriptInRekalsHookKeepsItsInputAndItsVerdict() {
        Sandbox.script(
                hooks.resolve("reference-transaction"),
                "#!/bin/bash -eu\ncat >> " + trace + ".$1\n! grep -q barred " + trace + ".$1\n");
        List<String> before = Sandbox.describeFilesIn(hooks);
        repository.init();
        assertACommitIsCaptured();

        repository.run("sh", "-c", "seq 50 | sed 's|.*|create refs/heads/b& HEAD|' | git update-ref --stdin");
        assertThat(Sandbox.read(Path.of(trace + ".committed")))
                .contains("refs/heads/b50\n")
                .isEqualTo(Sandbox.read(Path.of(trace + ".prepared")));
        assertThat(repository.run("git", "branch", "barred").exitCode()).isNotZero();
        repository.clean();
        assertThat(Sandbox.describeFilesIn(hooks)).isEqualTo(before);
    }

    @Test
    void aSharedHooksFolderIsRestoredByItsLastUser() {
        Path shared = repository.home.resolve("hooks");
        Sandbox.script(shared.resolve("post-commit"), "#!/bin/bash\ntrue\n");
        repository.git("config", "--global", "core.hooksPath", "~/hooks");
        List<String> before = Sandbox.describeFilesIn(shared);
        Path first = repository.folder;
        repository.init();
        repository.folder = repository.newRepository(repository.root.resolve("second"));
        repository.commit("a.txt");
        assertThat(repository.store()).doesNotExist();
        repository.init();
        repository.clean();

        repository.folder = first;
        assertACommitIsCaptured();
        repository.clean();
        assertThat(Sandbox.describeFilesIn(shared)).isEqualTo(before);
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
        repository.init();
        husky.run();

        assertACommitIsCaptured();
    }
}
