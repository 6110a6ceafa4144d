package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** git may show a commit otherwise than it did when rekal read it. */
class HistoryChangesTest extends Workshop {
    private ClaudeTranscript session;

    @BeforeEach
    void work() {
        session = agentWrites("src/Retry.java", RETRY).assistant("Done.");
        commit("Retry");
        type("src/Retry.java", RETRY.replace("= 12", "= 13"));
        type("gen/table.csv", "a\nb\nc\n");
        commit("More attempts");
        type("Cache.java", CACHE);
        commit("Cache");
    }

    private void assertCountsAreGits() {
        Json total = repository.json("report").get("total");
        List<String[]> counts = repository
                .git("log", "--numstat", "--format=")
                .lines()
                .filter(line -> line.matches("\\d.*"))
                .map(line -> line.split("\t"))
                .toList();
        assertThat(List.of(total.number("commits"), total.number("lines_added"), total.number("lines_removed")))
                .containsExactly(
                        Long.parseLong(repository.git("rev-list", "--count", "HEAD")),
                        counts.stream()
                                .mapToLong(line -> Long.parseLong(line[0]))
                                .sum(),
                        counts.stream()
                                .mapToLong(line -> Long.parseLong(line[1]))
                                .sum());
        assertThat(repository.json("report", "check").number("new_commits")).isZero();
    }

    /** Goes on in a clone that has the session too. */
    private void enterClone(String option) {
        repository.git("config", "uploadpack.allowFilter", "true");
        repository.git("clone", "--quiet", option, "file://" + repository.folder, "../clone");
        repository.folder = repository.folder.resolveSibling("clone");
        repository.rekal("init").succeeded();
        repository.rekal("import", session.file.toString()).succeeded();
    }

    private long agentLines() {
        return repository.json("report").get("total").number("agent_lines");
    }

    /** Leaves the profile as the first release wrote it. */
    private void dropBases() {
        Path profile = repository.store().resolve("reports/repository/profile.jsonl");
        Sandbox.write(profile, Sandbox.read(profile).replaceAll("\"basis\":\\d+,", ""));
    }

    @Test
    void aShallowCloneIsDeepened() {
        enterClone("--depth=1");
        assertCountsAreGits();
        repository.git("fetch", "--quiet", "--deepen=1");
        assertCountsAreGits();
        dropBases();
        repository.git("fetch", "--quiet", "--unshallow");
        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
    }

    @Test
    void attributesChangeAnywhere() {
        assertCountsAreGits();
        type("gen/.gitattributes", "*.csv binary\n");
        assertThat(repository.json("report", "check").number("new_commits")).isEqualTo(1);
        assertCountsAreGits();
        dropBases();
        type("gen/.gitattributes", "");
        assertCountsAreGits();
        repository.git(
                "config",
                "core.attributesFile",
                type("../global", "README diff=x\n").toString());
        repository.git("config", "diff.x.binary", "true");
        assertCountsAreGits();
        type(".git/info/attributes", "*.java -diff\n");
        repository.checkpoint();
        assertCountsAreGits();
        type(".git/info/attributes", "");
        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
    }

    @Test
    void commitsAreGraftedAndReplaced() {
        String retry = repository.git("rev-parse", "HEAD~2");
        repository.git("replace", "--graft", "HEAD~1", "HEAD~3");
        repository.checkpoint();
        assertCountsAreGits();
        repository.git("replace", "--delete", repository.git("rev-parse", "HEAD~1"));
        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
        type(".git/info/grafts", retry + "\n");
        assertCountsAreGits();
    }

    @Test
    void aPartialCloneGainsItsFiles() {
        enterClone("--filter=blob:none");
        assertThat(agentLines()).isZero();
        assertThat(repository.json("report", "check").number("new_commits")).isZero();

        // To show the patches, git fetches their files.
        repository.git("log", "--patch");

        assertCountsAreGits();
        assertThat(agentLines()).isEqualTo(8);
    }
}
