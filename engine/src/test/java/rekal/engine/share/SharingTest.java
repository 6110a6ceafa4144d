package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class SharingTest extends TeamScenario {
    @Test
    @Tag("long")
    void threeClonesEndWithTheSameSharedTurnsAndNothingPrivateLeaves() throws InterruptedException {
        EngineRepository desk = repository;
        EngineRepository laptop = cloneFor("laptop", "dev@example.com");
        EngineRepository teammate = cloneFor("teammate", "other@example.com");

        ClaudeTranscript session = desk.claude();
        desk.git("switch", "--quiet", "--create", "dropped");
        work(session, "privateDropped");
        desk.git("switch", "--quiet", "--create", "topic", "main");
        desk.git("branch", "--delete", "--force", "dropped");
        work(session, "sharedFirst");
        desk.git("worktree", "add", "--quiet", "../second");
        next(desk.claude(desk.root.resolve("second")))
                .human("A privateWorktree matter")
                .edit(Sandbox.write(desk.root.resolve("second/sharedSecond.java"), Timeline.CACHE), Timeline.CACHE);
        work(session, "sharedSecond");
        desk.git("push", "--quiet", "origin", "topic");
        work(session, "privateUnpushed");
        next(session).human("And some privateLater talk");

        repository = laptop;
        ClaudeTranscript other = laptop.claude();
        work(other, "sharedLaptop");
        laptop.git("push", "--quiet");
        Thread concurrent = Thread.ofPlatform().start(() -> push(desk));
        push(repository);
        concurrent.join();

        work(other, "sharedOffline");
        laptop.git("push", "--quiet");
        Path away = remote.resolveSibling("away");
        SafeFiles.move(remote, away);
        assertThatThrownBy(() -> push(laptop)).hasMessageContaining("cannot reach origin");
        assertThat(problems(laptop).toString()).contains("cannot reach origin");
        SafeFiles.move(away, remote);

        // The pack arrives, and the connection drops before the answer does.
        Path hook = Sandbox.script(
                remote.resolve("hooks/reference-transaction"), "#!/bin/sh\n[ $1 != committed ] || kill -9 $PPID\n");
        assertThatThrownBy(() -> push(laptop)).isInstanceOf(RekalException.class);
        SafeFiles.delete(hook);
        assertThat(push(laptop).turns()).isZero();

        work(other, "privateRejected");
        hook = Sandbox.script(remote.resolve("hooks/pre-receive"), "#!/bin/sh\n! grep -q refs/heads\n");
        assertThat(laptop.run("git", "push").exitCode()).isNotZero();
        push(repository);
        SafeFiles.delete(hook);

        repository = teammate;
        teammate.git("pull", "--quiet");
        teammate.git("merge", "--squash", "origin/topic");
        commit("Squashed on the server");
        teammate.git("push", "--quiet", "origin", "main", ":topic");

        List<String> shared = synced(teammate);
        assertThat(shared).hasSize(8).allMatch(turn -> turn.contains("shared"));
        for (EngineRepository clone : List.of(desk, laptop)) {
            assertThat(synced(clone).stream().filter(turn -> !turn.contains("private")))
                    .containsExactlyElementsOf(shared);
        }
        assertThat(why("sharedSecond.java:2")).containsExactly(session.id);
        assertThat(why("sharedFirst.java")).containsExactly(session.id);
        assertThat(teammate.found("sharedLaptop")).startsWith(other.id);
        assertThat(markdown(teammate, "HEAD").orElseThrow()).contains("shared");
        assertThat(teammate.rows("SELECT count(DISTINCT shared_by) FROM sessions"))
                .containsExactly("2");
        assertThat(push(teammate).turns()).isZero();
        assertThat(everyPack()).doesNotContain("private").containsOnlyOnce("The sharedOffline class");
        assertThat(onRemote("for-each-ref", "--format=%(refname)").lines())
                .hasSize(3)
                .allMatch(ref -> ref.matches("refs/heads/main|refs/rekal/packs/\\w+"));
    }

    @Test
    void nothingLeavesUnaskedAndRedactionRunsAgain() {
        ClaudeTranscript session = repository.claude();
        work(session, "customer42");
        next(next(session).human("Later").subagent("a1")).human("Not part of it");
        repository.git("push", "--quiet");
        repository.git("config", "rekal.redact", "customer\\d+");
        assertThat(repository.store().resolve("share.wanted-push")).doesNotExist();
        assertThat(preview(repository, _ -> {}).sessions())
                .map(Outgoing.Part::turns)
                .containsExactly(List.of(0, 1));
        Optional<Outgoing> refused =
                repository.withEngine(engine -> new Sharing(engine).push(_ -> false, Progress.NONE));
        assertThat(refused).isEmpty();
        assertThat(onRemote("for-each-ref", "refs/rekal")).isEmpty();
        String previewed = previewedLines(repository);
        push(repository);
        assertThat(everyPack()).isEqualTo(previewed + "\n");
        assertThat(everyPack()).contains("the [REDACTED] class").doesNotContain("customer42", "Not part of it");
    }

    @Test
    @Tag("long")
    void aCopiedCloneTakesANewIdAndAPrivateRemoteGetsThePacks() {
        Path vault = repository.newRepository(repository.root.resolve("vault.git"), "--bare");
        repository.git("config", "rekal.remote", vault.toString());
        EngineRepository original = repository;
        work(original.claude(), "first");
        original.git("push", "--quiet");
        push(repository);
        EngineRepository copy = new EngineRepository(SafeFiles.createFolder(directory.resolve("copy")), "unused");
        original.run("cp", "-R", original.folder.toString(), copy.root.toString())
                .succeeded();
        copy.folder = copy.root.resolve("repo");
        for (EngineRepository clone : List.of(original, copy)) {
            repository = clone;
            work(clone.claude(), clone == copy ? "copied" : "original");
            clone.git("push", "--quiet", "origin", "HEAD:refs/heads/from-" + (clone == copy));
            push(repository);
        }
        assertThat(synced(copy)).hasSize(6).isEqualTo(synced(original));
        assertThat(onRemote("for-each-ref", "refs/rekal")).isEmpty();
        remote = vault;
        assertThat(onRemote("for-each-ref").lines()).hasSize(2);
        assertThat(everyPack()).containsOnlyOnce("The first class");
    }

    @Test
    @Tag("long")
    void aNewCloneWithTheSameTranscriptsDoesNotShareAForgottenSecretAgain() {
        next(agentWrites("Retry.java", Timeline.RETRY)).assistant("It logs in with plumtreewinter.");
        commit("Retry");
        repository.git("push", "--quiet");
        push(repository);
        forget(repository, new Unwanted.Secret("plumtreewinter"));
        onRemote("prune", "--expire=now");
        purge(repository);
        repository.init();
        assertThat(repository.found("plumtreewinter")).isEmpty();

        work(repository.claude(), "Later");
        repository.git("push", "--quiet");
        push(repository);
        assertThat(everyPack()).contains("It logs in with", "Later").doesNotContain("plumtreewinter");
    }

    @Test
    void relativePathsStartAtTheWorkTreeThoughTheWorkerRunsInsideTheStore() {
        next(agentWrites("Retry.java", Timeline.RETRY)).shell("cat ../other/privateNotes", "");
        commit("Retry");
        repository.git("remote", "set-url", "origin", "../remote.git");
        repository.git("push", "--quiet");
        repository.folder = repository.store();

        push(repository);

        assertThat(everyPack()).contains("Please write the class").doesNotContain("privateNotes");
    }
}
