package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.TestRepository;

class SyncCommandTest extends WithRemote {
    @Test
    @Tag("long")
    void aTeammateIsToldToSyncAndThenGetsAnswersFromTheSharedTurns() {
        repository.rekal("push", "--yes").succeeded();
        TestRepository teammate = new TestRepository(SafeFiles.createFolder(directory.resolve("teammate")), "unused");
        cloneInto(teammate, "clone");
        teammate.git("config", "user.email", "other@example.com");

        assertThat(teammate.rekal("init").succeeded().out()).contains("rekal sync");
        assertThat(teammate.rekal("why", "HEAD").err()).contains("'rekal sync' has not run here yet");
        assertThat(teammate.rekal("sync").succeeded().out()).contains("Added 2 turns of 1 session from origin.");
        assertThat(teammate.rekal("why", "Retry.java").succeeded().out()).contains("Please write the class");
        assertThat(teammate.rekal("digest", "HEAD").succeeded().out()).contains("Please write the class");
        teammate.git("commit", "--quiet", "--amend", "--reset-author", "-m", "Squashed");
        assertThat(teammate.rekal("why", "Retry.java").succeeded().out()).contains("Please write the class");
        assertThat(teammate.rekal("digest", "HEAD").succeeded().out()).contains("Please write the class");

        repository.git("push", "--quiet", "origin", "HEAD:refs/rekal/packs/code");
        assertThat(teammate.json("sync").get("refused").texts())
                .isNotEmpty()
                .allMatch(refusal -> refusal.contains("refs/rekal/packs/code"));
    }
}
