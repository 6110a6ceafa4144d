package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.engine.Integrity;
import rekal.engine.TeamScenario;
import rekal.engine.core.Engine;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** What must not leave the machine. Each private text has a marker in it. */
class LeaksTest extends TeamScenario {
    private static final String SECRET = "plumtreewinter";

    private void pushCodeAndConversations() {
        repository.git("push", "--quiet");
        push(repository);
    }

    private void assertStays(String... markers) {
        assertThat(everyPack()).doesNotContain(markers);
        assertThat(markdown(repository, "HEAD").orElseThrow()).doesNotContain(markers);
    }

    private void forgetText(String text) {
        forget(repository, new Unwanted.Secret(text));
    }

    private String problems() {
        return String.join("\n", repository.problems());
    }

    @Test
    @Tag("long")
    void aNewCloneThatCannotReadWhatWasSharedSendsNothing() {
        next(agentWrites("Retry.java", RETRY)).assistant("It logs in with " + SECRET);
        commit("Retry");
        pushCodeAndConversations();
        forgetText(SECRET);
        onRemote("prune", "--expire=now");
        // As on another machine, to which the transcripts were copied.
        purge(repository);
        SafeFiles.delete(repository.home.resolve(".local/state"));
        repository.init();
        repository.git("config", "--global", "uploadpack.packObjectsHook", "false");

        assertThatThrownBy(() -> push(repository))
                .isInstanceOf(RekalException.class)
                .hasMessageContainingAll("nothing was shared", "cannot fetch");

        assertThat(everyPack()).doesNotContain(SECRET);
        repository.git("config", "--global", "--unset", "uploadpack.packObjectsHook");
        work(repository.claude(), "later");
        pushCodeAndConversations();
        assertThat(everyPack()).contains("later").doesNotContain(SECRET);
    }

    @Test
    @Tag("long")
    void whatWasForgottenBeforeItWasSharedDoesNotLeaveANewClone() {
        ClaudeTranscript session =
                next(repository.claude()).human("A rant about privateColleague").assistant("Noted.");
        writes(next(session).human("Write it, the door opens with " + SECRET), "Retry.java", RETRY);
        commit("Retry");
        forget(repository, new Unwanted.Session(session.id, 0));
        forgetText(SECRET);
        purge(repository);
        repository.init();
        writes(next(session).human("Now the cache, again with " + SECRET), "Cache.java", CACHE);
        commit("Cache");

        pushCodeAndConversations();

        assertThat(everyPack()).contains("Noted.", "Now the cache, again with [REDACTED]");
        assertStays(SECRET, "privateColleague");
    }

    @Test
    void aPushedCommitWithTheSameSubjectSharesNothing() {
        repository.git("switch", "--quiet", "--create", "experiment");
        ClaudeTranscript session = writes(next(repository.claude()).human("Try privateIdea"), "Retry.java", RETRY);
        String experiment = commit("wip");
        session.time = timeline.now();
        session.shell("git commit -am wip", "[experiment " + experiment.substring(0, 7) + "] wip\n 1 file changed");
        repository.git("switch", "--quiet", "main");
        type("NOTES", "Typed by a person.\n");
        commit("wip");

        assertThat(why("HEAD")).isEmpty();
        assertThat(why(experiment)).containsExactly(session.id);
        pushCodeAndConversations();
        assertThat(everyPack()).doesNotContain("privateIdea");
    }

    @Test
    void anExchangeThatWorkedOnlyElsewhereStays() {
        Path diary = Sandbox.write(repository.root.resolve("private/privateDiary.md"), "Dear diary\n");
        Path nested = repository.newRepository(repository.folder.resolve("vendor/privateTool"));
        Sandbox.write(repository.folder.resolve(".git/info/exclude"), "vendor/\n");
        ClaudeTranscript session = repository.claude(repository.root);
        next(session)
                .human("Update my privateSalary")
                .edit(diary, "privateSum")
                .shell("wc private/privateDiary.md", "1")
                .assistant("Done, privateReply.");
        next(session).human("And who is privateTalk?").assistant("Nobody.");
        next(session).human("Count privateLines").shell("ls private", "");
        Path link = Sandbox.unchecked(
                () -> Files.createSymbolicLink(repository.folder.resolve("vendor/link"), diary.getParent()));
        session.common.put("cwd", repository.folder.toString());
        for (Runnable elsewhere : List.<Runnable>of(
                () -> session.shell("cat > $PWD/../private/gone.txt <<E\nprivateBody\nE", ""),
                () -> session.shell("echo " + "x".repeat(200) + " >> ../private/privateDiary.md", ""),
                () -> session.call("mcp__files__read", "paths", List.of(diary.toString())),
                () -> session.call(
                        "Read", "file_path", link.resolve("privateDiary.md").toString()))) {
            next(session)
                    .human("Look here")
                    .call(
                            "Read",
                            "file_path",
                            repository.folder.resolve("README").toString());
            next(session).human("Another privateErrand");
            elsewhere.run();
            next(session)
                    .human("Look here again")
                    .call(
                            "Read",
                            "file_path",
                            repository.folder.resolve("README").toString());
        }
        session.common.put("cwd", repository.root.toString());
        next(session).human("Mend the privateNested tool").edit(nested.resolve("a.c"), "int a;");
        next(session)
                .human("Now write the retry class, and note it")
                .assistant("First the privateNote.")
                .edit(diary, "privateMore");
        next(next(session).subagent("a1")).human("Tidy privateHelper").edit(diary, "tidy");
        next(session)
                .assistant("Now the class.")
                .shell("cd repo && make check", "")
                .shell("cat " + diary, "");
        writes(session, "Retry.java", RETRY).assistant("The class is written.");
        commit("Retry");

        pushCodeAndConversations();

        assertThat(everyPack())
                .contains("Now write the retry class", "Now the class.", "make check", "The class is written.");
        assertStays("private");
    }

    @Test
    void theSiblingsOwnWorkIsNotShared() {
        Path sibling = repository.newRepository(repository.root.resolve("sibling"));
        ClaudeTranscript session = repository.claude(sibling);
        next(session).human("Raise the albatross fee").edit(sibling.resolve("Albatross.java"), "int albatross;");
        next(session).assistant("The albatross fee is raised.");
        next(session).human("Run the pelican suite").shell("make pelican", "ok");
        work(session, "Retry");
        repository.git("push", "--quiet");

        push(repository);

        assertThat(everyPack()).contains("write the Retry class").doesNotContainIgnoringCase("albatross", "pelican");
    }

    @Test
    void aRewoundTurnStaysUnlessItWrotePushedCode() {
        ClaudeTranscript session = next(repository.claude())
                .human("privateFirstPaste of the wrong window")
                .assistant("That is privateOdd.");
        session.last = null;
        String start = next(session).human("Let us begin on the client").assistant("Ready.").last;
        next(session).human("privatePaste").shell("echo privateCommand", "").assistant("privateAnswer");
        session.last = start;
        writes(next(session).human("Write the retry class"), "Retry.java", RETRY);
        session.last = start;
        writes(next(session).human("Write the cache"), "Cache.java", CACHE);
        commit("Both");

        pushCodeAndConversations();

        assertThat(everyPack()).contains("Let us begin", "Write the retry class", "Write the cache");
        assertStays("private");
    }

    @Test
    void noOutputEntersAPackAndADryRunPrintsAllThatDoes() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY)
                .failing("go build", "Exit code 1\nmain.go:3:1: undefined: privateValve")
                .shell("make notes", "[main 1234abc] privateLine of some notes\n 1 file changed");
        String commit = commit("Retry deliveries");
        session.time = timeline.now();
        session.shell("git commit -aF message", "[main " + commit.substring(0, 7) + "] Retry deliveries");
        repository.git("push", "--quiet");
        preview(repository, _ -> {});

        String shown = previewedLines(repository) + "\n";
        assertThat(everyPack()).isEmpty();
        push(repository);

        assertThat(everyPack())
                .contains("go build", "\"outcome\":\"error\"", "Retry deliveries")
                .doesNotContain("private")
                .isEqualTo(shown);
        assertThat(repository.everythingStored()).contains("privateValve");
    }

    @Test
    @Tag("long")
    void aKeyThatIsEmptyOrAnotherIsAProblemAndNothingLeaves() {
        work(repository.claude(), "Retry");
        repository.git("push", "--quiet");
        forgetText(SECRET);
        Path key = repository.home.resolve(".local/state/rekal/key");
        String original = Sandbox.read(key);

        Sandbox.write(key, "");
        assertThat(problems()).contains(key + " is not the key");
        Sandbox.write(key, original + "\n");
        assertThat(problems()).isEmpty();
        SafeFiles.delete(key);
        forgetText("anotherlongone");

        assertThat(problems()).contains("1 forgotten secret(s)", "--lost-key");
        assertThatThrownBy(() -> push(repository)).isInstanceOf(RekalException.class);
        assertThatThrownBy(() -> markdown(repository, "HEAD")).isInstanceOf(RekalException.class);
        assertThat(everyPack()).isEmpty();
        forgetText(SECRET);
        try (Engine engine = Engine.open(repository.environment())) {
            new Integrity(engine).forgetting(Progress.NONE).dropLostSecrets();
        }
        next(repository.claude()).human("Say " + SECRET + " and anotherlongone");
        push(repository);
        assertThat(repository.capturedTurns()).contains("human|Say [REDACTED] and [REDACTED]");
        assertThat(problems()).isEmpty();
    }

    @Test
    void settingsThatAreIncludedForThisRepositoryReachTheRemote() {
        work(repository.claude(), "Retry");
        // Stands in for ssh, and runs the command here.
        Path ssh = Sandbox.script(
                repository.root.resolve("ssh"), "#!/bin/sh\nfor last; do :; done\nexec sh -c \"$last\"\n");
        Path included = Sandbox.write(repository.root.resolve("credentials"), "[core]\nsshCommand = " + ssh + "\n");
        repository.git("config", "--global", "core.sshCommand", "false");
        repository.git("config", "includeIf.gitdir:" + repository.folder + "/.git.path", included.toString());
        repository.git("remote", "set-url", "origin", "stand-in:" + remote);

        pushCodeAndConversations();

        assertThat(everyPack()).contains("Please write the Retry class");
    }
}
