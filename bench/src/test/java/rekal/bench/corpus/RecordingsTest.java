package rekal.bench.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Sandbox;

class RecordingsTest {
    @TempDir
    Path directory;

    @Test
    void stagesEachSessionsLongestRecordingAndLabelsCommitsByTheirTrailers() {
        Sandbox clone = new Sandbox(directory, "clone");
        clone.commit("src/a.go");
        clone.git("commit", "--quiet", "--allow-empty", "-m", "Work\n\nEntire-Checkpoint: ab0000000001");
        String labelled = clone.git("rev-parse", "HEAD");
        clone.git("commit", "--quiet", "--allow-empty", "-m", "More\n\nEntire-Checkpoint: ab0000000009");
        clone.git("switch", "--quiet", "--orphan", "entire/checkpoints/v1");
        String line = "{\"parentUuid\":null,\"cwd\":\"/their/repo/src\",\"file_path\":\"/their/repo/src/a.go\"}\n";
        for (int checkpoint = 1; checkpoint <= 2; checkpoint++) {
            clone.commitText("ab/000000000" + checkpoint + "/full.jsonl", line.repeat(checkpoint));
            clone.commitText("ab/000000000" + checkpoint + "/metadata.json", "{\"session_id\":\"2026-01-02-one\"}");
        }
        clone.git("switch", "--quiet", "main");

        Corpus corpus = Corpus.obtain(
                clone.root.resolve("corpus"), clone.folder, fresh -> Recordings.stage(clone.folder, fresh));

        assertThat(corpus.transcripts())
                .singleElement()
                .extracting(Sandbox::read)
                .isEqualTo(line.replace("/their/repo", corpus.repository().toString())
                        .repeat(2));
        assertThat(Recordings.labels(clone.folder, corpus)).isEqualTo(Map.of(labelled, Set.of("one")));
    }
}
