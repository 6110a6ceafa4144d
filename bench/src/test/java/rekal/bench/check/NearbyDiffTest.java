package rekal.bench.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.bench.corpus.Corpus;
import rekal.capture.git.Git;
import rekal.testkit.Sandbox;

class NearbyDiffTest {
    @TempDir
    Path directory;

    @Test
    void showsTheChangeNearALineUnderEitherNameOfTheFile() {
        Sandbox repository = new Sandbox(directory, "repo");
        String text = IntStream.rangeClosed(1, 300)
                .mapToObj(number -> "line " + number + "\n")
                .collect(Collectors.joining());
        repository.commitText("old.txt", text);
        repository.git("rm", "--quiet", "old.txt");
        repository.commitText("new.txt", text.replaceAll("line (1\\d|2\\d|250)\n", "changed $1\n"));
        Git git = new Corpus(repository.root).git();

        for (String name : List.of("old.txt", "new.txt")) {
            assertThat(NearbyDiff.of(git, "HEAD", name, 250))
                    .contains("  250       -line 250\n        250 +changed 250\n  251   251  line 251")
                    .doesNotContain("line 10");
        }
        assertThat(NearbyDiff.of(git, "HEAD", "other.txt", 1)).isEqualTo("The commit changes no line of other.txt.");
    }
}
