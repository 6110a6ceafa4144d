package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;

/** What is forgotten takes along all that came from it, and comes back in no clone. Each such text starts with "private". */
class ForgettingEverywhereTest extends Team {
    private String problems(TestRepository clone) {
        return String.join("\n", clone.json("status").get("problems").texts());
    }

    /** Another clone of the same user, to which the same transcripts belong. */
    private TestRepository secondClone(String name) {
        TestRepository clone = new TestRepository(repository.root, "unused");
        clone.folder = repository.root.resolve(name);
        repository.git("clone", "--quiet", remote.toString(), clone.folder.toString());
        clone.git("config", "rekal.paths", repository.folder.toString());
        // Or it would start from the copy of the first clone's ledger, and read nothing anew.
        clone.git("config", "rekal.copy", "false");
        clone.rekal("init").succeeded();
        return clone;
    }

    @Test
    void aTurnTakesAlongEveryRowThatCameFromItHereAndForTeammates() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        next(session)
                .assistant("Now I sign privateDeal.")
                .failing("./sign privateKey", "Exit code 1\nerror: privateKey was refused")
                .edit(type("privateFile.txt", CACHE), CACHE)
                .shell("git commit -m privateSubject", "[main 1234abc] privateSubject");
        next(session.subagent("a1")).human("Look for privateDeal").assistant("Found privateFinding");
        String late = next(session).call("Bash", "command", "./slow privateArgument");
        next(session).human("So far we signed privateDeal.", "isCompactSummary", true);
        next(session)
                .assistant("The retry class stays.")
                .line(Jsons.object("type", "ai-title", "aiTitle", "Signing privateDeal and retries"));
        commit("Retry");
        repository.git("push", "--quiet");
        push();
        TestRepository teammate = cloneFor("ann", "ann@example.com");
        assertThat(synced(teammate)).contains("Now I sign privateDeal.");

        repository.rekal("forget", session.id, "--turn", "1", "--yes").succeeded();
        session.result(late, "Exit code 1\nerror: privateArgument is unknown", true);
        repository.checkpoint();

        onRemote("prune", "--expire=now");
        assertThat(everyPack()).contains("The retry class stays.").doesNotContain("private");
        assertThat(synced(teammate)).contains("The retry class stays.");
        for (TestRepository clone : new TestRepository[] {repository, teammate, secondClone("second")}) {
            // What a commit changed is git's to tell.
            assertThat(clone.everythingStored().replace("privateFile.txt|A", ""))
                    .doesNotContain("private");
            assertThat(clone.rows("SELECT DISTINCT path FROM written_lines")).containsExactly("Retry.java");
            assertThat(problems(clone)).isEmpty();
            clone.rekal("verify").succeeded();
        }
    }

    @Test
    void aCloneThatIsMadeAnewTakesBackWhatTheOldOneShared() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        next(session).assistant("It logs in with privateSecret.").assistant("And privateAside.");
        commit("Retry");
        repository.git("push", "--quiet");
        push();
        TestRepository teammate = cloneFor("ann", "ann@example.com");
        synced(teammate);
        repository.rekal("forget", session.id, "--turn", "2", "--yes").succeeded();
        // The remote cannot be reached, so this is not taken back before the clone goes.
        Path away = remote.resolveSibling("away.git");
        SafeFiles.move(remote, away);
        repository.answering("privateSecret", "forget", "--text", "--yes").succeeded();
        SafeFiles.move(away, remote);
        Path folder = repository.folder;
        repository.folder = repository.root;
        Stream.of(folder, session.file).forEach(SafeFiles::delete);
        repository.git("clone", "--quiet", remote.toString(), folder.toString());
        repository.folder = folder;
        repository.rekal("init").succeeded();

        assertThat(problems(repository)).contains("origin still has text that was forgotten");
        repository.rekal("push").succeeded();
        assertThat(synced(teammate)).contains("It logs in with [REDACTED].");
        repository.rekal("forget", session.id, "--turn", "0", "--yes").succeeded();

        assertThat(synced(teammate)).containsExactly("It logs in with [REDACTED].", "[FORGOTTEN]", "[FORGOTTEN]");
        assertThat(onRemote("for-each-ref", "refs/rekal")).hasLineCount(1);
        assertThat(problems(repository)).isEmpty();
    }

    @Test
    void aSecondCloneLeavesTheFirstOnesSessionsForThatToShare() {
        work(repository.claude(), "Retry");
        repository.git("push", "--quiet");
        TestRepository second = new TestRepository(repository.root, "unused");
        second.folder = repository.root.resolve("second");
        repository.git("clone", "--quiet", remote.toString(), second.folder.toString());
        second.rekal("init").succeeded();

        assertThat(second.rows("FROM turns")).hasSize(2);
        assertThat(second.json("push", "--dry-run").number("turns")).isZero();
        SafeFiles.delete(repository.folder);
        assertThat(second.json("push", "--dry-run").number("turns")).isEqualTo(2);
    }

    @Test
    void aBackupIsRestoredWithItsReceiptsUnlessItHasWhatWasForgotten() {
        ClaudeTranscript rant = next(repository.claude()).human("A rant about privateColleague");
        repository.checkpoint();
        repository.answering("never said here", "forget", "--text", "--yes");
        String backup = repository.rekal("export").succeeded().out();
        String head = repository.json("verify").text("head");

        assertThat(restored("before", backup).json("verify").text("head")).isEqualTo(head);
        repository.rekal("forget", rant.id, "--yes").succeeded();
        assertThat(restored("after", backup).everythingStored())
                .contains(rant.id)
                .doesNotContain("private");
    }

    private TestRepository restored(String name, String backup) {
        TestRepository restored = new TestRepository(repository.root, name);
        restored.rekal("init").succeeded();
        restored.answering(backup, "import", "-").succeeded();
        return restored;
    }

    @Test
    void whatWasForgottenIsNotCapturedOrImportedAgainAndAnOlderCloneIsToldOfIt() {
        ClaudeTranscript rant = next(repository.claude())
                .human("A rant about privateColleague")
                .failing("./mail privateColleague", "error: privateColleague is unknown")
                .line(Jsons.object("type", "custom-title", "customTitle", "My privateTitle"));
        next(repository.claude())
                .human("Log in with privateSecret, as customer private-4711")
                .shell("echo " + "x".repeat(182) + " private-4711-0815", "")
                .assistant("This answer stays.");
        pass(Duration.ofMinutes(1));
        repository.checkpoint();
        TestRepository older = secondClone("older");
        String backup = repository.rekal("export").succeeded().out();
        repository.rekal("forget", rant.id, "--yes").succeeded();
        repository.answering("privateSecret", "forget", "--text", "--yes").succeeded();
        repository.claude().human("And customer private-4711-0815 too");
        repository.checkpoint();
        // No other clone has this pattern.
        repository.git("config", "rekal.redact", "private-4711(-0815)?\\b");
        repository.rekal("forget", "--redact", "--yes").succeeded();

        TestRepository newer = secondClone("newer");
        TestRepository restored = restored("restored", backup);
        assertThat(problems(older)).contains("forgotten in another clone", "rekal forget --redact");
        older.rekal("forget", "--redact", "--yes").succeeded();

        for (TestRepository clone : new TestRepository[] {newer, restored, older}) {
            clone.rekal("import", rant.file.toString()).succeeded();
            assertThat(clone.everythingStored())
                    .contains("Log in with [REDACTED], as customer [REDACTED]", "This answer stays.")
                    .doesNotContain("private");
            assertThat(problems(clone)).isEmpty();
            clone.rekal("verify").succeeded();
        }
    }
}
