package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

/** What must not leave the machine, or be kept on it. Each private text has a marker in it. */
class LeaksTest extends Team {
    private static final String SECRET = "plumtreewinter";

    private void pushCodeAndConversations() {
        repository.git("push", "--quiet");
        push();
    }

    private void assertStays(String... markers) {
        assertThat(everyPack()).doesNotContain(markers);
        assertThat(repository.rekal("export", "HEAD").succeeded().out()).doesNotContain(markers);
    }

    private void forgetText(String text) {
        repository.answering(text, "forget", "--text", "--yes").succeeded();
    }

    private String problems() {
        return String.join("\n", repository.json("status").get("problems").texts());
    }

    @Test
    void aNewCloneThatCannotReadWhatWasSharedSendsNothing() {
        next(agentWrites("Retry.java", RETRY)).assistant("It logs in with " + SECRET);
        commit("Retry");
        pushCodeAndConversations();
        forgetText(SECRET);
        onRemote("prune", "--expire=now");
        // As on another machine, to which the transcripts were copied.
        repository.rekal("clean", "--purge", "--yes").succeeded();
        SafeFiles.delete(repository.home.resolve(".local/state"));
        repository.rekal("init").succeeded();
        repository.git("config", "--global", "uploadpack.packObjectsHook", "false");

        Output refused = repository.rekal("push", "--yes");

        assertThat(everyPack()).doesNotContain(SECRET);
        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.err()).contains("nothing was shared", "cannot fetch");
        repository.git("config", "--global", "--unset", "uploadpack.packObjectsHook");
        work(repository.claude(), "later");
        pushCodeAndConversations();
        assertThat(everyPack()).contains("later").doesNotContain(SECRET);
    }

    @Test
    void whatWasForgottenBeforeItWasSharedDoesNotLeaveANewClone() {
        ClaudeTranscript session =
                next(repository.claude()).human("A rant about privateColleague").assistant("Noted.");
        writes(next(session).human("Write it, the door opens with " + SECRET), "Retry.java", RETRY);
        commit("Retry");
        repository.rekal("forget", session.id, "--turn", "0", "--yes").succeeded();
        forgetText(SECRET);
        repository.rekal("clean", "--purge", "--yes").succeeded();
        repository.rekal("init").succeeded();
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
        session.time = now;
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
    void theReviewerOfApprovalsIsNotCaptured() {
        CodexRollout parent = repository.codex().meta().turn().exchange("Add up the rows.", "Done.");
        repository
                .codex()
                .meta("parent_thread_id", parent.id, "source", object("subagent", object("other", "guardian")))
                .exchange("Judge this: kingfisher,17", "allow");
        repository
                .codex()
                .meta("parent_thread_id", parent.id, "source", object("subagent", object("other", "renamed")))
                .exchange("History:\n[2] tool exec result: kingfisher,17", "allow");

        assertThat(repository.capturedTurns()).containsExactly("human|Add up the rows.", "assistant|Done.");
        assertThat(problems()).isEmpty();
    }

    @Test
    void whatAnEarlierReleaseShouldNotHaveStoredIsNamedAndCanBeForgotten() {
        Batch batch = new Batch();
        Map.of(
                        "01AAAAAAAAAAAAAAAAAAAAAAAA",
                        "agent|[2] tool exec result: kingfisher,17",
                        "01BBBBBBBBBBBBBBBBBBBBBBBB",
                        "human|<hook_context>kingfisher notes</hook_context>\n\nPick a queue.",
                        "01CCCCCCCCCCCCCCCCCCCCCCCC",
                        "human|пароль: Xk29ab!q")
                .forEach((id, turn) -> {
                    String[] parts = turn.split("\\|");
                    SessionRef session = new SessionRef("codex", id, null, parts[0].equals("agent"));
                    batch.add(NewRows.session(id, session, id, null, null, now, now));
                    batch.add(NewRows.turn(
                            new NewRows.TurnPlace(id, id, 0, 0),
                            new Event.Turn(session, UUID.randomUUID(), Role.HUMAN, parts[1], now, null, null)));
                    batch.add(NewRows.title(id, TitleKind.REQUEST, Titles.shorten(parts[1])));
                });
        repository.checkpoint();
        try (Ledger ledger = Ledger.forWriting(new Store(repository.store()))) {
            batch.commit(ledger, "checkpoint", now);
        }

        assertThat(problems())
                .hasLineCount(3)
                .contains(
                        "(01AAAAAAAAAA) hold tool output",
                        "(01BBBBBBBBBB) hold a client's",
                        "(01CCCCCCCCCC) hold a secret",
                        "rekal forget --redact");
        repository.rekal("forget", "--redact", "--yes").succeeded();

        assertThat(repository.everythingStored()).contains("Pick a queue.").doesNotContain("kingfisher", "Xk29ab");
        assertThat(problems()).isEmpty();
        repository.rekal("verify").succeeded();
    }

    @Test
    void aKeyThatIsEmptyOrAnotherIsAProblemAndNothingLeaves() {
        work(repository.claude(), "Retry");
        repository.git("push", "--quiet");
        repository.answering(SECRET, "forget", "--text", "--yes");
        Path key = repository.home.resolve(".local/state/rekal/key");
        String original = Sandbox.read(key);

        Sandbox.write(key, "");
        assertThat(problems()).contains(key + " is not the key");
        Sandbox.write(key, original + "\n");
        assertThat(problems()).isEmpty();
        SafeFiles.delete(key);
        repository.answering("anotherlongone", "forget", "--text", "--yes");

        assertThat(problems()).contains("1 forgotten secret(s)", "--lost-key");
        assertThat(List.of(repository.rekal("push", "--yes"), repository.rekal("export", "HEAD")))
                .map(Output::exitCode)
                .containsOnly(2);
        assertThat(everyPack()).isEmpty();
        repository.answering(SECRET, "forget", "--text", "--yes");
        repository.rekal("forget", "--lost-key", "--yes").succeeded();
        next(repository.claude()).human("Say " + SECRET + " and anotherlongone");
        push();
        assertThat(repository.capturedTurns()).contains("human|Say [REDACTED] and [REDACTED]");
        assertThat(problems()).isEmpty();
    }

    @Test
    void forgetListsEveryKindOfCopyThatRemains() throws IOException {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.openCode();
        Path database = fixtures.database(
                Fixtures.OPENCODE_FILE,
                "INSERT INTO part VALUES (`p9`, `m2`, `ses_1`, `{'type':'reasoning','text':'" + SECRET + "'}`);\n");
        CodexRollout rollout = repository
                .codex()
                .meta()
                .turn()
                .exchange("Look.", "Seen.")
                .function("exec_command", object("cmd", "cat .env"), SECRET);
        Path packed = Sandbox.write(Path.of(rollout.file + ".zst"), Zstd.compress(Files.readAllBytes(rollout.file)));
        Files.delete(rollout.file);
        ClaudeTranscript session = repository.claude().human("Clean.");
        Path output = Sandbox.write(session.file.resolveSibling(session.id + "/tool-results/1.txt"), "");
        try (RandomAccessFile large = new RandomAccessFile(output.toFile(), "rw")) {
            large.seek(257 << 20);
            large.writeBytes(SECRET);
        }
        Path broken =
                Sandbox.write(output.resolveSibling("2.txt"), Arrays.copyOf(Zstd.compress(RETRY.getBytes(UTF_8)), 30));

        Json outcome = JsonText.parse(repository
                .answering(SECRET, "forget", "--text", "--yes", "--json")
                .out());

        assertThat(outcome.get("transcripts").texts())
                .map(Path::of)
                .containsExactlyInAnyOrder(database, packed, output, broken);
        assertThat(outcome.get("not_searched").texts())
                .singleElement()
                .asString()
                .startsWith(broken.toString());
    }

    @Test
    void parquetIsForItsOwnerAlone() throws IOException {
        work(repository.claude(), "Retry");

        repository.rekal("export", "--format", "parquet", "-o", "../lake").succeeded();

        assertThat(Sandbox.filesIn(repository.root.resolve("lake")))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "пароль: Xk29ab!q, Passwort: Xk29ab!q, password：Xk29ab!q",
                "unzip -P Xk29abq a.zip; echo Xk29abq | docker login --password-stdin"
            })
    void aPasswordIsNotStoredWhateverNamesOrTakesIt(String text) {
        repository.claude().human(text).shell(text, "");
        repository.checkpoint();

        assertThat(repository.rows("SELECT content FROM turns UNION ALL SELECT cmd_prefix FROM tool_calls"))
                .hasSize(2)
                .allSatisfy(stored -> assertThat(stored).doesNotContain("Xk29"));
    }

    @Test
    void aPushSaysWhereItLookedAndWhereTheBranchWent() {
        Path mine = repository.newRepository(repository.root.resolve("mine.git"), "--bare");
        repository.git("remote", "add", "mine", mine.toString());
        repository.git("switch", "--quiet", "--create", "topic");
        work(repository.claude(), "Retry");
        repository.git("push", "--quiet", "--set-upstream", "mine", "topic");

        Output nothing = repository.rekal("push", "--yes").succeeded();

        assertThat(nothing.out()).contains("through origin");
        assertThat(nothing.err()).contains("git config rekal.remote mine");
        repository.git("config", "rekal.remote", "mine");
        assertThat(repository.json("push", "--yes").number("turns")).isEqualTo(2);
    }

    @Test
    void aRefusedPushGivesTheServersReasonAndPacksCarryTheUsersName() {
        work(repository.claude(), "Retry");
        repository.git("push", "--quiet");
        Path hook = Sandbox.script(
                remote.resolve("hooks/pre-receive"),
                "#!/bin/sh\necho 'only branches may be pushed here' >&2\nexit 1\n");

        assertThat(repository.rekal("push", "--yes").err())
                .contains("only branches may be pushed here", "pre-receive hook declined");

        SafeFiles.delete(hook);
        push();
        assertThat(onRemote("for-each-ref", "--format=%(authoremail) %(committername) %(committeremail)", "refs/rekal"))
                .isEqualTo("<dev@example.com> Dev <dev@example.com>");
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
