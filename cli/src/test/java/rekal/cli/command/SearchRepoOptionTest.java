package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.cli.TestRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class SearchRepoOptionTest extends InRepository {
    @Test
    void severalRepositoriesAreSearchedAtOnce() {
        ClaudeTranscript session = repository.claude().human("Backoff with jitter");
        repository.checkpoint();
        TestRepository other = TestRepository.initialized(SafeFiles.createFolder(directory.resolve("other")));
        ClaudeTranscript there = other.claude().human("Is there jitter in the zeppelin?");
        other.checkpoint();

        Output output = repository.rekal(
                "search", "zeppelin", "--repo", ".", "--repo", other.folder.toString(), "--repo", "nowhere");
        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.out()).contains("rekal -C " + other.folder + " show");
        assertThat(output.err()).contains("nowhere");
        assertThat(repository.found("jitter", "--repo", ".", "--repo", other.folder.toString()))
                .containsExactlyInAnyOrder(session.id, there.id);
    }
}
