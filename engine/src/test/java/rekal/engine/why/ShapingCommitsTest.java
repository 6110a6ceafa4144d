package rekal.engine.why;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.Environment;
import rekal.capture.git.Repository;
import rekal.engine.trace.RegionWalk;
import rekal.search.why.CodeHistory;
import rekal.search.why.WhyRequest;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** What git alone tells, so no ledger is needed. */
class ShapingCommitsTest {
    private static final String OTHER = "def other():\n    return look_somewhere_else()\n\n";
    private static final String SEND = """
            def send(event):
                body = encode(event, compact=True)
                sign(body)
                check_the_size_of(body)
                post(body, timeout=5)
                remember_in_cache(event)
            """;
    private static final String UNCACHED = SEND.replace("    remember_in_cache(event)\n", "");

    private Sandbox sandbox;
    private Timeline work;

    @BeforeEach
    void addTheFunction(@TempDir Path directory) {
        sandbox = new Sandbox(directory, "repo");
        work = new Timeline(sandbox);
        commit("Add", "hooks.py", OTHER + SEND);
    }

    private String commit(String subject, String file, String text) {
        work.type(file, text);
        return work.commit(subject);
    }

    private Repository repository() {
        return Repository.open(new Environment(sandbox.folder, sandbox.variables));
    }

    private WhyTarget parse(String target, @Nullable String at, @Nullable String contents) {
        return TargetParser.parse(repository(), new WhyRequest(target, at, 1), contents);
    }

    private RegionWalk.Result walk(String target, @Nullable String at, @Nullable String contents) {
        WhyTarget parsed = parse(target, at, contents);
        return parsed instanceof WhyTarget.Removed removed
                ? ShapingCommits.of(repository(), removed)
                : ShapingCommits.of(repository(), (WhyTarget.Lines) parsed, contents != null);
    }

    private static List<String> told(RegionWalk.Result walk) {
        return walk.changes().stream()
                .map(change -> change.kind().label() + " " + change.commit().subject())
                .toList();
    }

    private List<String> history(String target) {
        return told(walk(target, null, null));
    }

    @Test
    void aDeletionCountsAndAFormatterARenameAndAMoveDoNot() {
        commit("Uncache", "hooks.py", OTHER + UNCACHED);
        commit("Format", "hooks.py", OTHER + UNCACHED.replace("(body, ", "(\n        body,\n        "));
        commit("Other", "hooks.py", OTHER.replace("else", "new") + UNCACHED);
        sandbox.git("mv", "hooks.py", "webhooks.py");
        work.commit("Rename");
        work.type("webhooks.py", OTHER);
        commit("Move", "out.py", "import time\n\n" + UNCACHED);
        commit("Wait", "out.py", "import time\n\n" + UNCACHED.replace("=5", "=30"));

        assertThat(history("send")).containsExactly("changed Wait", "removed Uncache", "added Add");
        assertThat(told(walk("send", "HEAD~2", null))).containsExactly("removed Uncache", "added Add");
        assertThat(history("webhooks.py"))
                .containsExactly("changed Move", "changed Other", "removed Uncache", "added Add");
    }

    @Test
    @Tag("long")
    void bothSidesOfAMergeCountAndTheMergeOnlyForWhatItDidItself() {
        sandbox.git("checkout", "--quiet", "-b", "topic");
        commit("Uncache", "hooks.py", OTHER + UNCACHED);
        sandbox.git("checkout", "--quiet", "main");
        commit("Loosen", "hooks.py", OTHER + SEND.replace("True", "False"));
        work.later("merge", "--quiet", "--message", "Merge", "topic");
        assertThat(history("send")).containsExactly("changed Loosen", "removed Uncache", "added Add");

        work.type("hooks.py", OTHER + UNCACHED.replace("True", "False").replace("    sign(body)\n", ""));
        work.later("commit", "--quiet", "--all", "--amend", "--no-edit");
        assertThat(history("send")).containsExactly("removed Merge", "changed Loosen", "removed Uncache", "added Add");
    }

    @Test
    @Tag("long")
    void linesAreFoundInHeadThoughUncommittedAndUnsavedEditsShiftThem() {
        String changed = OTHER + SEND.replace("    sign(body)\n", "");
        commit("Unsign", "hooks.py", changed);
        sandbox.git("mv", "hooks.py", "webhooks.py");
        work.type("webhooks.py", "import os\nimport re\nimport sys\n" + changed);

        assertThat(history("webhooks.py:8-9")).containsExactly("removed Unsign", "added Add");
        assertThat(history("webhooks.py:4-5")).containsExactly("added Add");
        assertThat(history("webhooks.py:1-2")).isEmpty();
        assertThat(told(walk("webhooks.py:6-7", null, "import io\n" + changed)))
                .containsExactly("removed Unsign", "added Add");
    }

    @Test
    @Tag("long")
    void aNameOrAFileThatIsGoneHasItsRemovalAndItsNewName() {
        commit("Longer", "hooks.py", OTHER + SEND.replace("send", "send_once"));
        work.type("hooks.py", SEND.replace("send", "send_once"));
        assertThatThrownBy(() -> history("other")).hasMessageContaining("HEAD still has it");
        work.commit("Drop");
        sandbox.git("mv", "hooks.py", "webhooks.py");
        work.commit("Rename");

        assertThat(history("other")).containsExactly("removed Drop", "added Add");
        assertThat(history("hooks.py:other")).containsExactly("removed Drop", "added Add");
        assertThat(history("send_once")).containsExactly("changed Longer", "added Add");
        assertThat(List.of("other", "send", "hooks.py"))
                .map(target -> ((WhyTarget.Removed) parse(target, null, null)).renamedTo())
                .containsExactly(null, "send_once", "webhooks.py");
        assertThatThrownBy(() -> history("look_somewhere_else")).hasMessageContaining("last 2,000 commits");
    }

    @Test
    @Tag("long")
    void aShallowCloneClaimsNoBeginning() {
        commit("Uncache", "hooks.py", OTHER + UNCACHED);
        Path clone = sandbox.root.resolve("shallow");
        sandbox.git("clone", "--quiet", "--depth=2", sandbox.folder.toUri().toString(), clone.toString());
        sandbox.folder = clone;

        assertThat(history("send")).containsExactly("removed Uncache");
        assertThat(walk("send", null, null).cut()).isEqualTo(CodeHistory.Cut.CLONE);
    }

    @Test
    @Tag("long")
    void theWalkEndsAtItsLimit() {
        String commit = "commit refs/heads/main\ncommitter Dev <dev@example.com> %d +0000\ndata 0\n%s";
        long start = work.now().getEpochSecond();
        repository()
                .git()
                .raw(
                        IntStream.range(0, CodeHistory.MOST_COMMITS_READ)
                                .mapToObj(at -> commit.formatted(start + at, at == 0 ? "from HEAD^0\n" : ""))
                                .collect(Collectors.joining()),
                        "fast-import",
                        "--quiet");
        commit("Uncache", "hooks.py", OTHER + UNCACHED);

        RegionWalk.Result walk = walk("send", null, null);
        assertThat(told(walk)).containsExactly("removed Uncache");
        assertThat(walk.cut()).isEqualTo(CodeHistory.Cut.LIMIT);
    }
}
