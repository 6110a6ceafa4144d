package rekal.bench.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

class TimelineTest {
    @TempDir
    Path directory;

    @Test
    void theCopyHasOnlyWhatWasSaidAndCommittedByThen() {
        Sandbox repository = new Sandbox(directory, "repo");
        repository.commit("a.go");
        String first = repository.git("rev-parse", "HEAD");
        repository.commit("b.go");
        Corpus source = new Corpus(repository.root);
        Sandbox.write(
                source.transcriptFolder().resolve("early.jsonl"),
                said(source, 1) + "{}\n" + said(source, 5) + said(source, 2));
        Sandbox.write(source.transcriptFolder().resolve("late.jsonl"), "{}\n" + said(source, 3));
        Timeline timeline = new Timeline(source, repository.root.resolve("copy"), first);
        Corpus copy = timeline.copy();

        timeline.advanceTo(first, day(3));

        assertThat(copy.git().require("rev-list", "--all", "--reflog").lines()).containsExactly(first);
        assertThat(copy.repository().resolve("b.go")).doesNotExist();
        assertThat(copy.transcripts()).map(Sandbox::read).containsExactly(said(copy, 1) + "{}\n");

        timeline.advanceTo(repository.git("rev-parse", "HEAD"), day(6));

        assertThat(copy.repository().resolve("b.go")).exists();
        assertThat(copy.transcripts())
                .map(Sandbox::read)
                .containsExactlyInAnyOrder(
                        said(copy, 1) + "{}\n" + said(copy, 5) + said(copy, 2), "{}\n" + said(copy, 3));
    }

    private static String said(Corpus corpus, int day) {
        return JsonText.write(Json.object(
                        "timestamp",
                        day(day).toString(),
                        "cwd",
                        corpus.repository().toString())) + "\n";
    }

    private static Instant day(int day) {
        return Instant.parse("2026-01-0" + day + "T00:00:00Z");
    }
}
