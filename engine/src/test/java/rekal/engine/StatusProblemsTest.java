package rekal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.testkit.Timeline;
import rekal.testkit.transcripts.Fixtures;

/** What keeps conversations from being captured or shared is named among the problems. */
class StatusProblemsTest extends Scenario {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "opencode database | ALTER TABLE part RENAME COLUMN message_id TO message",
                "opencode database | ALTER TABLE session RENAME COLUMN directory TO folder",
                "opencode database | UPDATE part SET data = replace(data, `'type'`, `'kind'`)",
                "cursor database | ALTER TABLE cursorDiskKV RENAME TO chats",
                "kiro database | ALTER TABLE conversations_v2 RENAME TO conversations_v3"
            })
    void aDatabaseWhoseFormatHasChangedIsAProblem(String layout, String change) {
        Fixtures fixtures = new Fixtures(repository);
        Path database = fixtures.layouts().get(layout).get();
        fixtures.database(repository.home.relativize(database).toString(), change + ";\n");
        repository.claude().human("This one is sound.");

        assertThat(repository.capturedTurns()).containsExactly("human|This one is sound.");
        assertThat(String.join("\n", problems(repository)))
                .contains(database.getFileName().toString(), "format");
    }

    @Test
    void transcriptsFromAContainerAreNoticed() {
        type("src/Retry.java", Timeline.RETRY);
        repository
                .claude(Path.of("/workspaces/app/src"))
                .human("Write it")
                .edit(Path.of("/workspaces/app/src/Retry.java"), Timeline.RETRY);
        repository
                .claude(Path.of("/workspaces/other"))
                .human("Not ours")
                .edit(Path.of("/workspaces/other/README"), "Quite another project's words.");
        commit("Retry");

        assertThat(problems(repository))
                .singleElement()
                .asString()
                .contains("git config --add rekal.paths /workspaces/app ");

        repository.git("config", "--add", "rekal.paths", "/workspaces/app");
        assertThat(repository.capturedTurns()).containsExactly("human|Write it");
        assertThat(problems(repository)).isEmpty();
    }

    @Test
    void statusTellsThatSharingNeedsTheWorker() {
        repository.git("config", "rekal.share", "true");
        repository.git("config", "rekal.background", "false");
        assertThat(problems(repository).toString()).contains("rekal.share does nothing");
    }
}
