package rekal.engine.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.testkit.Sandbox;

class EarlierHooksTest extends InEngineRepository {
    private static final String NOTICE = "# 'rekal clean' removes this file, unless you add to it. # added by rekal\n";

    private Path hook(String name) {
        return repository.folder.resolve(".git/hooks/" + name);
    }

    @Test
    void whatAnEarlierReleaseTookIsGivenBackAndUnsentLargeFilesAreNamed() {
        repository.git("remote", "add", "origin", "../remote.git");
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

        assertThat(repository.problems())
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
        assertThat(repository.problems()).isEmpty();
    }
}
