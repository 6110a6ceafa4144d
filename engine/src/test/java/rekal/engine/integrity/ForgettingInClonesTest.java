package rekal.engine.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Timeline;

/**
 * What is forgotten takes along all that came from it, and comes back in no clone. Each such text starts with
 * "private".
 */
class ForgettingInClonesTest extends TeamScenario {
    /** Another clone of the same user, to which the same transcripts belong. */
    private EngineRepository secondClone(String name) {
        EngineRepository clone = new EngineRepository(repository.root, "unused");
        clone.folder = repository.root.resolve(name);
        repository.git("clone", "--quiet", remote.toString(), clone.folder.toString());
        clone.git("config", "rekal.paths", repository.folder.toString());
        // Or it would start from the copy of the first clone's ledger, and read nothing anew.
        clone.git("config", "rekal.copy", "false");
        clone.init();
        return clone;
    }

    private EngineRepository restored(String name, String backup) {
        EngineRepository restored = new EngineRepository(repository.root, name);
        restored.init();
        importText(restored, backup);
        return restored;
    }

    @Test
    @Tag("long")
    void aTurnTakesAlongEveryRowThatCameFromItHereAndForTeammates() {
        ClaudeTranscript session = agentWrites("Retry.java", Timeline.RETRY);
        next(session)
                .assistant("Now I sign privateDeal.")
                .failing("./sign privateKey", "Exit code 1\nerror: privateKey was refused")
                .edit(type("privateFile.txt", Timeline.CACHE), Timeline.CACHE)
                .shell("git commit -m privateSubject", "[main 1234abc] privateSubject");
        next(session.subagent("a1")).human("Look for privateDeal").assistant("Found privateFinding");
        String late = next(session).call("Bash", "command", "./slow privateArgument");
        next(session).human("So far we signed privateDeal.", "isCompactSummary", true);
        next(session)
                .assistant("The retry class stays.")
                .line(Jsons.object("type", "ai-title", "aiTitle", "Signing privateDeal and retries"));
        commit("Retry");
        repository.git("push", "--quiet");
        push(repository);
        EngineRepository teammate = cloneFor("ann", "ann@example.com");
        assertThat(synced(teammate)).contains("Now I sign privateDeal.");

        forget(repository, new Unwanted.Session(session.id, 1));
        session.result(late, "Exit code 1\nerror: privateArgument is unknown", true);
        repository.checkpoint();

        onRemote("prune", "--expire=now");
        assertThat(everyPack()).contains("The retry class stays.").doesNotContain("private");
        assertThat(synced(teammate)).contains("The retry class stays.");
        for (EngineRepository clone : new EngineRepository[] {repository, teammate, secondClone("second")}) {
            // What a commit changed is git's to tell.
            assertThat(clone.everythingStored().replace("privateFile.txt|A", ""))
                    .doesNotContain("private");
            assertThat(clone.rows("SELECT DISTINCT path FROM written_lines")).containsExactly("Retry.java");
            assertThat(problems(clone)).isEmpty();
            assertValid(clone);
        }
    }

    @Test
    @Tag("long")
    void aBackupIsRestoredWithItsReceiptsUnlessItHasWhatWasForgotten() {
        ClaudeTranscript rant = next(repository.claude()).human("A rant about privateColleague");
        repository.checkpoint();
        forget(repository, new Unwanted.Secret("never said here"));
        String backup = backup(repository);
        String head = verify(repository).head();

        assertThat(verify(restored("before", backup)).head()).isEqualTo(head);
        forget(repository, new Unwanted.Session(rant.id, null));
        assertThat(restored("after", backup).everythingStored())
                .contains(rant.id)
                .doesNotContain("private");
    }

    @Test
    @Tag("long")
    void whatWasForgottenIsNotCapturedOrImportedAgainAndAnOlderCloneIsToldOfIt() {
        ClaudeTranscript rant = next(repository.claude())
                .human("A rant about privateColleague")
                .failing("./mail privateColleague", "error: privateColleague is unknown")
                .line(Jsons.object("type", "custom-title", "customTitle", "My privateTitle"));
        next(repository.claude())
                .human("Log in with privateSecret, as customer private-4711")
                .shell("echo " + "x".repeat(182) + " private-4711-0815", "")
                .assistant("This answer stays.");
        timeline.pass(Duration.ofMinutes(1));
        repository.checkpoint();
        EngineRepository older = secondClone("older");
        String backup = backup(repository);
        forget(repository, new Unwanted.Session(rant.id, null));
        forget(repository, new Unwanted.Secret("privateSecret"));
        repository.claude().human("And customer private-4711-0815 too");
        repository.checkpoint();
        // No other clone has this pattern.
        repository.git("config", "rekal.redact", "private-4711(-0815)?\\b");
        forget(repository, new Unwanted.Patterns());

        EngineRepository newer = secondClone("newer");
        EngineRepository restored = restored("restored", backup);
        assertThat(problems(older).toString()).contains("forgotten in another clone", "rekal forget --redact");
        forget(older, new Unwanted.Patterns());

        for (EngineRepository clone : new EngineRepository[] {newer, restored, older}) {
            importFile(clone, rant.file);
            assertThat(clone.everythingStored())
                    .contains("Log in with [REDACTED], as customer [REDACTED]", "This answer stays.")
                    .doesNotContain("private");
            assertThat(problems(clone)).isEmpty();
            assertValid(clone);
        }
    }
}
