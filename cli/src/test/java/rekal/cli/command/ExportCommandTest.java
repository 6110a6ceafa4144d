package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class ExportCommandTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void aFilesEndingNamesTheFormat() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", Timeline.RETRY);
        repository.checkpoint();
        assertThat(repository.rekal("export", "-o", "notes.md").err()).contains("name a session");
        assertThat(repository.folder.resolve("notes.md")).doesNotExist();
        repository.rekal("export", "-o", "backup.jsonl").succeeded();
        assertThat(repository.rekal("export", session.id, "-o", "backup.jsonl").exitCode())
                .isEqualTo(2);
        assertThat(repository.folder.resolve("backup.jsonl")).content().contains("rekal.export");
        assertThat(repository.json("export", "-o", "lake.parquet").text("format"))
                .isEqualTo("parquet");
        repository
                .rekal("export", "--format", "parquet", "-o", "../lake", "--name", "app")
                .succeeded();
        assertThat(repository.root.resolve("lake/turns/repository=app")).isNotEmptyDirectory();
    }

    @Test
    void aBackupThatIsPipedBackAddsNothingAndACommitWithNoSessionGivesNothing() {
        repository.claude().human("Backoff with jitter, \0 ünïcode 😀\u2028.");
        repository.checkpoint();

        String backup = repository.rekal("export").succeeded().out();

        assertThat(repository.answering(backup, "import", "-").succeeded().out())
                .contains("nothing new");
        assertThat(repository.rekal("export", "HEAD").exitCode()).isEqualTo(1);
    }
}
