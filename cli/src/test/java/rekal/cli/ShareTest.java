package rekal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.engine.share.Pack;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class ShareTest extends Team {
    @Test
    void threeClonesEndWithTheSameSharedTurnsAndNothingPrivateLeaves() throws InterruptedException {
        TestRepository desk = repository;
        TestRepository laptop = cloneFor("laptop", "dev@example.com");
        TestRepository teammate = cloneFor("teammate", "other@example.com");

        ClaudeTranscript session = desk.claude();
        desk.git("switch", "--quiet", "--create", "dropped");
        work(session, "privateDropped");
        desk.git("switch", "--quiet", "--create", "topic", "main");
        desk.git("branch", "--delete", "--force", "dropped");
        work(session, "sharedFirst");
        desk.git("worktree", "add", "--quiet", "../second");
        next(desk.claude(desk.root.resolve("second")))
                .human("A privateWorktree matter")
                .edit(Sandbox.write(desk.root.resolve("second/sharedSecond.java"), CACHE), CACHE);
        work(session, "sharedSecond");
        desk.git("push", "--quiet", "origin", "topic");
        work(session, "privateUnpushed");
        next(session).human("And some privateLater talk");

        repository = laptop;
        ClaudeTranscript other = laptop.claude();
        work(other, "sharedLaptop");
        laptop.git("push", "--quiet");
        Thread concurrent = Thread.ofPlatform().start(() -> desk.rekal("push", "--yes"));
        push();
        concurrent.join();

        work(other, "sharedOffline");
        laptop.git("push", "--quiet");
        Path away = remote.resolveSibling("away");
        SafeFiles.move(remote, away);
        assertThat(laptop.rekal("push").err()).contains("cannot reach origin");
        assertThat(laptop.json("status").get("problems").toString()).contains("cannot reach origin");
        SafeFiles.move(away, remote);

        // The pack arrives, and the connection drops before the answer does.
        Path hook = Sandbox.script(
                remote.resolve("hooks/reference-transaction"), "#!/bin/sh\n[ $1 != committed ] || kill -9 $PPID\n");
        assertThat(laptop.rekal("push").exitCode()).isEqualTo(2);
        SafeFiles.delete(hook);
        assertThat(laptop.json("push").number("turns")).isZero();

        work(other, "privateRejected");
        hook = Sandbox.script(remote.resolve("hooks/pre-receive"), "#!/bin/sh\n! grep -q refs/heads\n");
        assertThat(laptop.run("git", "push").exitCode()).isNotZero();
        push();
        SafeFiles.delete(hook);

        repository = teammate;
        teammate.git("pull", "--quiet");
        teammate.git("merge", "--squash", "origin/topic");
        commit("Squashed on the server");
        teammate.git("push", "--quiet", "origin", "main", ":topic");
        assertThat(teammate.rekal("why", "HEAD~1").err()).contains("'rekal sync' has not run here yet");

        List<String> shared = synced(teammate);
        assertThat(shared).hasSize(8).allMatch(turn -> turn.contains("shared"));
        for (TestRepository clone : List.of(desk, laptop)) {
            assertThat(synced(clone).stream().filter(turn -> !turn.contains("private")))
                    .containsExactlyElementsOf(shared);
        }
        assertThat(why("sharedSecond.java:2")).containsExactly(session.id);
        assertThat(teammate.rekal("why", "sharedFirst.java").succeeded().out())
                .contains("Please write the sharedFirst class");
        assertThat(teammate.found("sharedLaptop", "-n", "1")).containsExactly(other.id);
        assertThat(teammate.rekal("digest", "HEAD").succeeded().out()).contains("shared");
        assertThat(teammate.rows("SELECT count(DISTINCT shared_by) FROM sessions"))
                .containsExactly("2");
        assertThat(teammate.json("push").number("turns")).isZero();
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
        assertThat(repository.rekal("push", "--dry-run").succeeded().out())
                .contains("turns 0-1", "Would share 2 turns");
        assertThat(repository.rekal("push").exitCode()).isEqualTo(2);
        assertThat(repository.answering("n\n", "push").exitCode()).isEqualTo(1);
        assertThat(onRemote("for-each-ref", "refs/rekal")).isEmpty();
        repository.answering("y\n", "push").succeeded();
        assertThat(everyPack()).contains("the [REDACTED] class").doesNotContain("customer42", "Not part of it");
    }

    @Test
    void anEarlierCommitThatIsPushedLaterFillsItsGapAndASummaryStaysBehindIt() {
        TestRepository teammate = cloneFor("teammate", "other@example.com");
        ClaudeTranscript session = repository.claude();
        repository.git("switch", "--quiet", "--create", "early");
        work(session, "aardvark");
        repository.git("switch", "--quiet", "main");
        next(session).human("Please write the zebra next");
        next(session).human("Summary: the aardvark was written", "isCompactSummary", true);
        ClaudeTranscript helper = session.subagent("a1");
        writes(next(helper).human("Write the zebra for me"), "Zebra.java", RETRY);
        commit("Zebra");
        repository.git("push", "--quiet");
        push();
        assertThat(synced(teammate)).containsExactly("Please write the zebra next", "Write the zebra for me");
        assertThat(everyPack()).doesNotContain("aardvark");

        repository.git("push", "--quiet", "origin", "early");
        push();
        assertThat(synced(teammate)).hasSize(5);
        assertThat(teammate.found("--role", "assistant", "\"because it was asked\""))
                .containsExactly(session.id);
    }

    @Test
    void forgettingRewritesTheRefAndReachesTeammates() {
        TestRepository teammate = cloneFor("teammate", "other@example.com");
        ClaudeTranscript session = repository.claude();
        work(session, "plumtreewinter");
        work(repository.claude(), "harmless");
        repository.git("push", "--quiet");
        push();
        synced(teammate);
        teammate.answering("harmless", "forget", "--text", "--yes").succeeded();

        repository.answering("plumtreewinter", "forget", "--text", "--yes").succeeded();
        onRemote("gc", "--quiet", "--prune=now");
        assertThat(everyPack()).contains("harmless").doesNotContain("plumtreewinter");
        assertThat(synced(teammate)).hasSize(4);
        assertThat(teammate.everythingStored()).doesNotContain("plumtreewinter", "harmless");
        assertThat(teammate.store().resolve("packs")).doesNotExist();

        assertThat(repository
                        .answering("y\nn\n", "forget", session.id)
                        .succeeded()
                        .err())
                .contains("'rekal push' takes it back");
        assertThat(repository.json("push").get("rewritten").isTrue()).isTrue();
        assertThat(synced(teammate))
                .startsWith("Please write the [REDACTED] class")
                .endsWith("[FORGOTTEN]", "[FORGOTTEN]");
        assertThat(repository.json("push").number("turns")).isZero();
    }

    @Test
    void aCopiedCloneTakesANewIdAndAPrivateRemoteGetsThePacks() {
        Path vault = repository.newRepository(repository.root.resolve("vault.git"), "--bare");
        repository.git("config", "rekal.remote", vault.toString());
        TestRepository original = repository;
        work(original.claude(), "first");
        original.git("push", "--quiet");
        push();
        TestRepository copy = new TestRepository(SafeFiles.createFolder(directory.resolve("copy")), "unused");
        original.run("cp", "-R", original.folder.toString(), copy.root.toString())
                .succeeded();
        copy.folder = copy.root.resolve("repo");
        for (TestRepository clone : List.of(original, copy)) {
            repository = clone;
            work(clone.claude(), clone == copy ? "copied" : "original");
            clone.git("push", "--quiet", "origin", "HEAD:refs/heads/from-" + (clone == copy));
            push();
        }
        assertThat(synced(copy)).hasSize(6).isEqualTo(synced(original));
        assertThat(onRemote("for-each-ref", "refs/rekal")).isEmpty();
        remote = vault;
        assertThat(onRemote("for-each-ref").lines()).hasSize(2);
        assertThat(everyPack()).containsOnlyOnce("The first class");
    }

    @Test
    void aBadPackIsRefusedByNameAndTheRestGoOn() {
        TestRepository teammate = cloneFor("teammate", "other@example.com");
        work(repository.claude(), "sound");
        repository.git("push", "--quiet");
        push();
        String text = everyPack();
        String clone = JsonText.parse(text.lines().findFirst().orElseThrow()).text("clone_id");
        Map<String, byte[]> bad = new TreeMap<>(
                Map.of("damaged", "junk".getBytes(UTF_8), "larger", Zstd.compress(new byte[Pack.MAX_BYTES + 1])));
        Map.of(
                        "Upgrade",
                        text.replace("\"format\":1", "\"format\":2"),
                        "chain",
                        text.replace("\"number\":1", "\"number\":2"),
                        "role",
                        text.replace("\"human\",\"content", "\"robot\",\"content"),
                        "type",
                        text.replace("\"turn_index\":1", "\"turn_index\":\"1\""),
                        "records",
                        text.substring(0, text.lastIndexOf('{')))
                .forEach((name, lines) -> bad.put(
                        name,
                        Zstd.compress(lines.replace(clone, name)
                                .replace("sound", "forged")
                                .getBytes(UTF_8))));
        Git git = new Git(new Environment(remote, repository.variables));
        bad.forEach((name, bytes) -> {
            String blob = git.raw(new String(bytes, ISO_8859_1), "hash-object", "-w", "--stdin")
                    .output()
                    .strip();
            onRemote(
                    "update-ref",
                    "refs/rekal/packs/" + name,
                    onRemote(
                            "commit-tree",
                            "-m",
                            "Pack",
                            git.raw("100644 blob " + blob + "\tpack.jsonl.zst\n", "mktree")
                                    .output()
                                    .strip()));
            onRemote("update-ref", "refs/rekal/packs/blob", blob);
        });

        for (int round = 0; round < 2; round++) {
            List<String> refused = teammate.json("sync").get("refused").texts();
            assertThat(refused).hasSize(bad.size() + 1);
            bad.keySet()
                    .forEach(name -> assertThat(refused)
                            .anyMatch(
                                    line -> line.matches("pack 1 of refs/rekal/packs/" + name + ": .*" + name + ".*")));
        }
        assertThat(teammate.everythingStored()).contains("The sound class").doesNotContain("forged");
    }

    @Test
    void theStoredSamplePackOpens() throws IOException {
        try (InputStream sample = getClass().getResourceAsStream("/formats/pack-1.jsonl.zst")) {
            assertThat(Pack.read(sample.readAllBytes()).records())
                    .anyMatch(record -> record.content().contains("fixed retry delay"));
        }
    }

    @Test
    void theSameLinesInAnotherWorktreeAndALaterCommitOfTheExchangeStay() {
        repository.git("worktree", "add", "--quiet", "../second");
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        next(repository.claude(repository.root.resolve("second")))
                .human("A private way")
                .edit(Sandbox.write(repository.root.resolve("second/Retry.java"), RETRY + CACHE), RETRY + CACHE);
        commit("Retry");
        repository.git("push", "--quiet");
        writes(
                next(session).assistant("Now for the private part."),
                "Cache.java",
                CACHE + "// and a line that is this session's own\n");
        commit("Cache");
        push();
        assertThat(everyPack()).contains("Please write").doesNotContain("private");
    }

    @Test
    void forgettingReachesEachRemoteThatHasTheTextAndNoOther() {
        Path origin = remote;
        remote = repository.newRepository(repository.root.resolve("vault.git"), "--bare");
        work(repository.claude(), "plumtreewinter");
        repository.git("push", "--quiet");
        for (String address : List.of(remote.toString(), "file://" + remote)) {
            repository.git("config", "rekal.remote", address);
            push();
        }
        repository.git("config", "--unset", "rekal.remote");
        repository.answering("plumtreewinter", "forget", "--text", "--yes").succeeded();
        onRemote("gc", "--quiet", "--prune=now");
        assertThat(everyPack()).contains("Please write").doesNotContain("plumtreewinter");
        remote = origin;
        assertThat(everyPack()).isEmpty();
    }

    @Test
    void theCallsOfAnUnpushedCommitStayThoughTheyFollowTheSameTurn() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        commit("Retry");
        repository.git("push", "--quiet");
        next(session).shell("grep -r privateSearch .", "");
        writes(
                next(session.subagent("a1")).human("Write the privateHelper"),
                "privateHelper.java",
                "final class HelperWithALongName {}\n");
        writes(next(session), "privateCache.java", CACHE);
        String unpushed = commit("privateSubject");
        next(session).shell("git commit -m privateSubject", "[main " + unpushed.substring(0, 7) + "] privateSubject");
        next(session).assistant("Both are done, privateCache too.");
        push();
        assertThat(everyPack()).contains("Please write", "Retry.java").doesNotContain("private");

        repository.git("push", "--quiet");
        push();
        assertThat(everyPack())
                .contains(
                        "privateSearch",
                        "Write the privateHelper",
                        "privateCache.java",
                        "privateSubject",
                        "Both are done");
    }

    @Test
    void theCallsOfAnEarlierUnpushedCommitAndOfAnotherRepositoryStay() {
        repository.git("switch", "--quiet", "--create", "experiment");
        ClaudeTranscript session = repository.claude();
        writes(next(session).human("Please try both ways"), "privateCache.java", CACHE);
        commit("Cache");
        repository.git("switch", "--quiet", "main");
        writes(next(session), "Retry.java", RETRY);
        String pushed = commit("Retry");
        next(session).shell("git commit -m Retry", "[main " + pushed.substring(0, 7) + "] Retry");
        next(session).shell("cd ../other && git commit -m privateElsewhere", "[main 1234567] privateElsewhere");
        repository.git("push", "--quiet");
        push();
        assertThat(everyPack())
                .contains("Please try", "Retry.java", "git commit -m Retry")
                .doesNotContain("private");
    }

    @Test
    void theHashOfALineWithAForgottenSecretLeavesEveryClone() {
        TestRepository teammate = cloneFor("teammate", "other@example.com");
        String line = "door.unlockWith(\"plumtreewinter\");";
        ClaudeTranscript session = agentWrites("Retry.java", RETRY + line + "\n");
        commit("Retry");
        repository.git("push", "--quiet");
        push();
        teammate.git("pull", "--quiet");
        synced(teammate);
        String count = "SELECT count(*) FROM call_records WHERE list_contains(line_hashes, " + Hashes.line(line) + ")";
        assertThat(teammate.rows(count)).containsExactly("1");

        repository.answering("plumtreewinter", "forget", "--text", "--yes").succeeded();

        for (TestRepository clone : List.of(repository, teammate)) {
            repository = clone;
            synced(clone);
            assertThat(clone.rows(count)).containsExactly("0");
            assertThat(why("Retry.java:2")).containsExactly(session.id);
        }
    }

    @Test
    void statusTellsThatSharingNeedsTheWorker() {
        repository.git("config", "rekal.share", "true");
        repository.git("config", "rekal.background", "false");
        assertThat(repository.rekal("status").out()).contains("rekal.share does nothing");
    }

    @Test
    void aNewCloneWithTheSameTranscriptsDoesNotShareAForgottenSecretAgain() {
        next(agentWrites("Retry.java", RETRY)).assistant("It logs in with plumtreewinter.");
        commit("Retry");
        repository.git("push", "--quiet");
        push();
        repository.answering("plumtreewinter", "forget", "--text", "--yes").succeeded();
        onRemote("prune", "--expire=now");
        repository.rekal("clean", "--purge", "--yes").succeeded();
        repository.rekal("init").succeeded();
        assertThat(repository.found("plumtreewinter")).isEmpty();

        work(repository.claude(), "Later");
        repository.git("push", "--quiet");
        push();
        assertThat(everyPack()).contains("It logs in with", "Later").doesNotContain("plumtreewinter");
    }
}
