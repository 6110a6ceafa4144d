package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.session.Hashes;
import rekal.engine.EngineRepository;
import rekal.engine.Integrity;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

/** What is forgotten or rewound after it has left is taken back from the remote, and so from teammates. */
class WithdrawalsTest extends TeamScenario {
    @Test
    @Tag("long")
    void forgettingRewritesTheRefAndReachesTeammates() {
        EngineRepository teammate = cloneFor("teammate", "other@example.com");
        ClaudeTranscript session = repository.claude();
        work(session, "plumtreewinter");
        work(repository.claude(), "harmless");
        repository.git("push", "--quiet");
        push(repository);
        synced(teammate);
        forget(teammate, new Unwanted.Secret("harmless"));

        forget(repository, new Unwanted.Secret("plumtreewinter"));
        onRemote("gc", "--quiet", "--prune=now");
        assertThat(everyPack()).contains("harmless").doesNotContain("plumtreewinter");
        assertThat(synced(teammate)).hasSize(4);
        assertThat(teammate.everythingStored()).doesNotContain("plumtreewinter", "harmless");
        assertThat(teammate.store().resolve("packs")).doesNotExist();

        List<String> awaiting = repository.withEngine(engine -> {
            Forgetting forgetting = new Integrity(engine).forgetting(Progress.NONE);
            forgetting.run(new Unwanted.Session(session.id, null), Progress.NONE, _ -> {});
            return new Sharing(engine).awaitingRetraction();
        });
        assertThat(awaiting).containsExactly("origin");
        assertThat(push(repository).rewrites()).isTrue();
        assertThat(synced(teammate))
                .startsWith("Please write the [REDACTED] class")
                .endsWith("[FORGOTTEN]", "[FORGOTTEN]");
        assertThat(push(repository).turns()).isZero();
    }

    @Test
    @Tag("long")
    void forgettingReachesEachRemoteThatHasTheTextAndNoOther() {
        Path origin = remote;
        remote = repository.newRepository(repository.root.resolve("vault.git"), "--bare");
        work(repository.claude(), "plumtreewinter");
        repository.git("push", "--quiet");
        for (String address : List.of(remote.toString(), "file://" + remote)) {
            repository.git("config", "rekal.remote", address);
            push(repository);
        }
        repository.git("config", "--unset", "rekal.remote");
        forget(repository, new Unwanted.Secret("plumtreewinter"));
        onRemote("gc", "--quiet", "--prune=now");
        assertThat(everyPack()).contains("Please write").doesNotContain("plumtreewinter");
        remote = origin;
        assertThat(everyPack()).isEmpty();
    }

    @Test
    @Tag("long")
    void theHashOfALineWithAForgottenSecretLeavesEveryClone() {
        EngineRepository teammate = cloneFor("teammate", "other@example.com");
        String line = "door.unlockWith(\"plumtreewinter\");";
        ClaudeTranscript session = agentWrites("Retry.java", Timeline.RETRY + line + "\n");
        commit("Retry");
        repository.git("push", "--quiet");
        push(repository);
        teammate.git("pull", "--quiet");
        synced(teammate);
        String count = "SELECT count(*) FROM call_records WHERE list_contains(line_hashes, " + Hashes.line(line) + ")";
        assertThat(teammate.rows(count)).containsExactly("1");

        forget(repository, new Unwanted.Secret("plumtreewinter"));

        for (EngineRepository clone : List.of(repository, teammate)) {
            repository = clone;
            synced(clone);
            assertThat(clone.rows(count)).containsExactly("0");
            assertThat(why("Retry.java:2")).containsExactly(session.id);
        }
    }

    @Test
    @Tag("long")
    void aTurnThatIsRewoundAfterItLeftIsAProblemUntilAPushTakesItBack() {
        ClaudeTranscript session = next(repository.claude()).human("Hello").assistant("Hello.");
        String start = session.last;
        next(session).human("The retry delay is privateGuess, I think").assistant("Is the retry delay that long?");
        writes(next(session).human("Write the retry class, with a delay"), "Retry.java", Timeline.RETRY);
        commit("Retry");
        repository.git("push", "--quiet");
        push(repository);
        EngineRepository teammate = cloneFor("ann", "ann@example.com");
        assertThat(synced(teammate)).anyMatch(turn -> turn.contains("privateGuess"));

        session.last = start;
        next(session).human("Let us start over");
        repository.checkpoint();

        assertThat(problems(repository))
                .singleElement()
                .asString()
                .contains("origin has turns that you have rewound", "'rekal push'");
        assertThat(push(repository).rewrites()).isTrue();
        onRemote("prune", "--expire=now");
        assertThat(everyPack()).contains("Write the retry class").doesNotContain("privateGuess");
        assertThat(synced(teammate)).contains("Write the retry class, with a delay");
        assertThat(teammate.everythingStored()).doesNotContain("privateGuess");
        assertThat(repository.everythingStored()).contains("privateGuess");
        assertThat(problems(repository)).isEmpty();
        assertThat(push(repository).rewrites()).isFalse();
    }
}
