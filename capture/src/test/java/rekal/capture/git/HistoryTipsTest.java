package rekal.capture.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.testkit.Sandbox;

class HistoryTipsTest {
    @TempDir
    Path directory;

    @Test
    void branchesOfTranscriptsAreNoPartOfTheHistory() {
        Sandbox sandbox = new Sandbox(directory, "repository");
        String main = sandbox.commit("a.txt");
        Map<String, String> tips = new HashMap<>();
        for (String ref : List.of(
                "heads/entire/rewrite", "heads/entire/checkpoints/v1", "remotes/origin/entire/checkpoints/v1")) {
            tips.put(ref, sandbox.git("commit-tree", "-m", ref, "HEAD^{tree}"));
            sandbox.git("update-ref", "refs/" + ref, tips.get(ref));
        }

        assertThat(new History(Repository.open(new Environment(sandbox.folder, sandbox.variables))).tips())
                .containsExactlyInAnyOrder(main, tips.get("heads/entire/rewrite"));
    }
}
