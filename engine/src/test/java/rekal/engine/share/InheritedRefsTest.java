package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.store.SafeFiles;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Expiry;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class InheritedRefsTest extends TeamScenario {
    @Test
    @Tag("long")
    void aCloneThatIsMadeAnewTakesBackWhatTheOldOneShared() {
        ClaudeTranscript session = agentWrites("Retry.java", Timeline.RETRY);
        next(session).assistant("It logs in with privateSecret.").assistant("And privateAside.");
        commit("Retry");
        repository.git("push", "--quiet");
        push(repository);
        EngineRepository teammate = cloneFor("ann", "ann@example.com");
        synced(teammate);
        forget(repository, new Unwanted.Session(session.id, 2));
        // The remote cannot be reached, so this is not taken back before the clone goes.
        Path away = remote.resolveSibling("away.git");
        SafeFiles.move(remote, away);
        forget(repository, new Unwanted.Secret("privateSecret"));
        SafeFiles.move(away, remote);
        Path folder = repository.folder;
        repository.folder = repository.root;
        Stream.of(folder, session.file).forEach(SafeFiles::delete);
        repository.git("clone", "--quiet", remote.toString(), folder.toString());
        repository.folder = folder;
        repository.init();

        assertThat(problems(repository))
                .anyMatch(problem -> problem.contains("origin still has text that was forgotten"));
        push(repository);
        assertThat(synced(teammate)).contains("It logs in with [REDACTED].");
        forget(repository, new Unwanted.Session(session.id, 0));

        assertThat(synced(teammate)).containsExactly("It logs in with [REDACTED].", "[FORGOTTEN]", "[FORGOTTEN]");
        assertThat(onRemote("for-each-ref", "refs/rekal")).hasLineCount(1);
        assertThat(problems(repository)).isEmpty();
    }

    @Test
    @Tag("long")
    void aCloneThatIsMadeAnewTakesBackWhatHadExpiredInTheOldOne() {
        ClaudeTranscript session = repository.claude();
        work(session, "Retry");
        repository.git("push", "--quiet");
        push(repository);
        new Expiry(repository.open()).run(timeline.now(), Progress.NONE);
        Path folder = repository.folder;
        repository.folder = repository.root;
        Stream.of(folder, session.file).forEach(SafeFiles::delete);
        repository.git("clone", "--quiet", remote.toString(), folder.toString());
        repository.folder = folder;
        repository.init();

        push(repository);

        assertThat(synced(cloneFor("hire", "hire@example.com"))).containsOnly("[EXPIRED]");
    }

    @Test
    @Tag("long")
    void aSecondCloneLeavesTheFirstOnesSessionsForThatToShare() {
        work(repository.claude(), "Retry");
        repository.git("push", "--quiet");
        EngineRepository second = new EngineRepository(repository.root, "unused");
        second.folder = repository.root.resolve("second");
        repository.git("clone", "--quiet", remote.toString(), second.folder.toString());
        second.init();

        assertThat(second.rows("FROM turns")).hasSize(2);
        assertThat(preview(second, _ -> {}).turns()).isZero();
        SafeFiles.delete(repository.folder);
        assertThat(preview(second, _ -> {}).turns()).isEqualTo(2);
    }
}
