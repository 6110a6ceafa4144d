package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** The hooks that Git LFS and others install stay theirs. */
class OtherToolsHooksTest extends InRepository {
    private static final List<String> THEIRS = List.of("pre-push", "post-checkout", "post-commit", "post-merge");
    private static final String NOTICE = "# 'rekal clean' removes this file, unless you add to it. # added by rekal\n";

    private Path hook(String name) {
        return repository.folder.resolve(".git/hooks/" + name);
    }

    private void addRemote() {
        Path remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
    }

    /** Whether the hook has left that request for the worker since the last call. */
    private boolean askedFor(String action) {
        return repository.store().resolve("share.wanted-" + action).toFile().delete();
    }

    @Test
    void aToolFindsItsHooksFreeAndKeepsThemAsItWroteThem() {
        addRemote();
        Path trace = repository.root.resolve("trace");
        String script = "#!/bin/sh\necho ${0##*/} >> " + trace + "\n";
        for (String name : THEIRS) {
            assertThat(hook(name)).doesNotExist();
            Sandbox.script(hook(name), script);
        }
        repository.rekal("clean").succeeded();
        repository.rekal("init").succeeded();
        String session = repository.claude().human("hooked").id;
        String commit = repository.commit("a.txt");
        repository.git("push", "--quiet", "origin", "main");

        assertThat(THEIRS).allSatisfy(name -> assertThat(hook(name)).hasContent(script));
        assertThat(trace).hasContent("post-commit\npre-push");
        assertThat(SafeFiles.list(repository.store().resolve("queue"))).hasSize(1);
        assertThat(repository.capturedAt(commit)).containsExactly(session);
        assertThat(repository.json("status").get("hooks").fields())
                .containsOnlyKeys(THEIRS)
                .allSatisfy((_, installed) -> assertThat(installed.isTrue()).isTrue());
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

    @Test
    void whatAnEarlierReleaseTookIsGivenBackAndUnsentLargeFilesAreNamed() {
        addRemote();
        String line =
                "[ ! -f \"${0%/*}/../rekal/hook\" ] || /bin/sh \"${0%/*}/../rekal/hook\" x \"$@\" || true # added by rekal\n";
        String moved = "\"${0%/*}/../hooks.rekal/post-merge\"";
        SafeFiles.delete(hook("reference-transaction"));
        Sandbox.script(hook("pre-push"), "#!/bin/sh\n" + NOTICE + line);
        Sandbox.script(hook("post-commit"), "#!/bin/sh\n" + line + "true\n");
        Sandbox.script(hook("post-checkout.legacy"), "#!/bin/sh\n" + NOTICE + line);
        Sandbox.script(
                hook("post-merge"), "#!/bin/sh\n" + NOTICE + line + "[ ! -x " + moved + " ] || " + moved + " \"$@\"\n");
        Sandbox.script(hook("../hooks.rekal/post-merge"), "#!/usr/bin/env perl\n");
        Path lefthook = Sandbox.write(
                repository.folder.resolve("lefthook-local.yml"),
                NOTICE + "post-commit:\n  commands:\n    rekal:\n      run: 'x'\n    mine:\n      run: make\n");
        Sandbox.write(repository.folder.resolve(".git/info/exclude"), "# added by rekal\n/lefthook-local.yml\n");
        Sandbox.write(repository.folder.resolve(".git/lfs/objects/ab/cd/abcd"), "large");
        Path asked = repository.root.resolve("asked");
        Sandbox.script(repository.root.resolve("bin/git-lfs"), "#!/bin/sh\necho \"$@\" > " + asked + "\n");
        repository.variables.merge("PATH", repository.root.resolve("bin") + ":", (path, bin) -> bin + path);

        assertThat(repository.json("status").get("problems").texts())
                .singleElement()
                .asString()
                .contains("git lfs push --all origin", "git config --unset rekal.lfs-unsent");

        assertThat(asked).hasContent("update");
        assertThat(List.of("pre-push", "post-checkout.legacy", "../hooks.rekal"))
                .allSatisfy(name -> assertThat(hook(name)).doesNotExist());
        assertThat(hook("post-commit")).hasContent("#!/bin/sh\ntrue");
        assertThat(hook("post-merge")).hasContent("#!/usr/bin/env perl");
        assertThat(lefthook).hasContent("post-commit:\n  commands:\n    mine:\n      run: make");
        assertThat(repository.git("status", "--porcelain")).isEqualTo("?? lefthook-local.yml");
        repository.git("config", "--unset", "rekal.lfs-unsent");
        assertThat(repository.json("status").get("problems").texts()).isEmpty();
    }
}
