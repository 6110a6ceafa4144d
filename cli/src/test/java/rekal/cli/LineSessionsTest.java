package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;

/** Lines keep their sessions, and get no stranger's. */
class LineSessionsTest extends Workshop {
    private static final String FEE =
            "def fee_for(amount_in_cents):\n    rounded_down = amount_in_cents * 3 // 100\n    return max(rounded_down, MINIMUM_FEE)\n";
    private static final String BOILERPLATE = IntStream.range(0, 12)
            .mapToObj(number -> "import com.example.widely.used.Helper" + number + ";\n")
            .collect(Collectors.joining());

    private String code(String target) {
        return sources(target).getFirst().get("session").get("code").toString();
    }

    private static String fresh(int count, String name) {
        return IntStream.range(0, count)
                .mapToObj(number -> "int " + name + "OfItsVeryOwnNumber" + number + " = 1;\n")
                .collect(Collectors.joining());
    }

    @Test
    void linesThatTheRepositoryHasAlreadyLinkNoStranger() {
        type("src/Old.java", BOILERPLATE);
        commit("Old");
        agentWrites("src/New.java", BOILERPLATE + fresh(5, "draft"));
        pass(Duration.ofDays(7));
        type("src/New.java", BOILERPLATE + fresh(100, "typed"));
        commit("A person's work");

        assertThat(why("HEAD")).isEmpty();
        assertThat(why("src/New.java:3")).isEmpty();
    }

    @Test
    void theSameLineInAnotherFileThatWasNeverCommittedIsNoClaim() {
        String line = "Files.createDirectories(sessionFolder, ownerOnly);\n";
        type("Resume.java", line + fresh(3, "resume"));
        commit("Resume");
        agentWrites("Actions.java", line);
        repository.git("clean", "--force", "--quiet");
        type("Resume.java", fresh(3, "resume") + line);
        commit("Reorder");

        assertThat(why("Resume.java:4")).isEmpty();
    }

    @Test
    void aConflictThatTheAgentResolvedIsItsEvenIfAPersonCommitsTheMerge() {
        type("limit.py", "timeout_in_seconds = 10\n");
        commit("Limit");
        repository.git("checkout", "--quiet", "-b", "topic");
        type("limit.py", "timeout_in_seconds = 20\n");
        commit("Twenty");
        repository.git("checkout", "--quiet", "main");
        type("limit.py", "timeout_in_seconds = 30\n");
        commit("Thirty");
        assertThat(repository.run("git", "merge", "topic").exitCode()).isEqualTo(1);
        ClaudeTranscript session = agentWrites("limit.py", "timeout_in_seconds = max(configured_timeout, 30)\n");
        String merge = commit("Merge topic");

        assertThat(why("limit.py:1")).containsExactly(session.id);
        assertThat(why(merge)).containsExactly(session.id);
    }

    @Test
    void aMergeAndItsRangeHaveOneCount() {
        repository.git("checkout", "--quiet", "-b", "topic");
        agentWrites("Retry.java", RETRY);
        commit("Retry");
        agentWrites("AccountCache.java", CACHE);
        commit("Cache");
        repository.git("checkout", "--quiet", "main");
        later("merge", "--quiet", "--no-ff", "--message", "Merge", "topic");

        assertThat(List.of("HEAD", "HEAD^1..HEAD^2", "HEAD^1..HEAD"))
                .allSatisfy(target ->
                        assertThat(repository.rekal("why", target).out()).contains("2 of 2 commits"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNotebooksCellIsLinkedAndAlive(boolean asLines) {
        Object source = asLines ? FEE.lines().map(line -> line + "\n").toList() : FEE;
        Path notebook = type(
                "fee.ipynb",
                "{\n \"cells\": [\n  {\n   \"cell_type\": \"code\",\n   \"source\": "
                        + Jsons.write(source)
                                .replace("[\"", "[\n    \"")
                                .replace("\",\"", "\",\n    \"")
                                .replace("\"]", "\"\n   ]")
                        + "\n  }\n ],\n \"nbformat\": 4\n}\n");
        ClaudeTranscript session = next(repository.claude()).human("Add a cell for the fee");
        session.result(
                session.call("NotebookEdit", "notebook_path", notebook.toString(), "new_source", FEE),
                "Updated",
                false);
        commit("Notebook");

        assertThat(why("fee.ipynb:" + (asLines ? 7 : 5))).containsExactly(session.id);
        assertThat(code("HEAD")).isEqualTo("{\"state\":\"alive\",\"written\":3,\"alive\":3}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat > src/fee.py <<'END'\n%sEND",
                "mkdir -p src && cat <<EOF >> \"src/fee.py\"\n%sEOF\npytest",
                "cd src && tee fee.py >/dev/null <<-\"X\"\n%sX",
                "cat > other.py <<A\nx = 1\nA\ncat <<'B' | tee src/fee.py\n%sB",
                "printf '%%s' '%s' > src/fee.py",
                "echo \"%s\" > src/fee.py"
            })
    void aFileThatTheShellWroteIsLinkedEvenIfTheCommandFailedLater(String command) {
        ClaudeTranscript session = next(repository.claude()).human("Write the fee");
        session.result(session.call("Bash", "command", command.formatted(FEE)), "Exit code 1\n1 test failed", true);
        type("src/fee.py", FEE);
        commit("Fee");

        assertThat(why("src/fee.py:2")).containsExactly(session.id);
    }

    @Test
    void aScriptOrAMessageInAHereDocumentWritesNoFile() {
        next(repository.claude())
                .human("Go on")
                .shell("python3 - <<'END' > out.txt\necho 'x' > inner.txt\nEND", "")
                .shell("git commit -m \"$(cat <<'EOF'\nSubject > text\nEOF\n)\"", "");
        repository.checkpoint();

        assertThat(repository.rows("SELECT path FROM tool_calls WHERE is_edit")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFormatterThatSwapsQuotesAndAddsSemicolonsChangesNothing(boolean committedFirst) {
        String written =
                "const greeting = 'hello, dear visitor'\nconst farewell = 'until the next time'\nconsole.log(greeting, farewell)\n";
        ClaudeTranscript session = agentWrites("app.js", written);
        if (committedFirst) {
            commit("App");
            pass(Duration.ofDays(1));
        }
        type("app.js", written.replace('\'', '"').replace("\n", ";\n"));
        commit("Format");

        assertThat(why("app.js:2")).containsExactly(session.id);
        assertThat(code("app.js:2")).isEqualTo("{\"state\":\"alive\",\"written\":3,\"alive\":3}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1970-01-02T00:00:00Z", "2025-01-01T00:00:00Z"})
    void aCommitWithAWrongDateHidesNoEarlierOne(String date) {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        String made = commit("Retry");
        now = Instant.parse(date);
        commit("From a machine with no clock");
        repository.checkpoint();

        assertThat(repository.json("search", "class").toString()).contains(made);
        assertThat(why("Retry.java:2")).containsExactly(session.id);
    }

    @Test
    void linksAreRenewedWhenAShallowCloneIsDeepened() {
        Path origin = repository.folder;
        Path clone = repository.root.resolve("clone");
        ClaudeTranscript session =
                next(repository.claude(clone)).human("Please write the class").edit(clone.resolve("Retry.java"), RETRY);
        type("Retry.java", RETRY);
        String made = commit("Retry");
        commit("Later");
        repository.git("clone", "--quiet", "--depth=1", origin.toUri().toString(), clone.toString());
        repository.folder = clone;
        repository.rekal("init").succeeded();
        assertThat(why("Retry.java:2")).isEmpty();

        repository.git("fetch", "--quiet", "--unshallow");

        assertThat(why("Retry.java:2")).containsExactly(session.id);
        assertThat(repository.json("search", "class").toString()).contains(made);
    }

    @Test
    void workOnABranchThatThisCloneLacksIsNotCalledAbandoned() {
        ClaudeTranscript elsewhere = next(repository.claude());
        elsewhere.common.put("gitBranch", "on-the-laptop");
        elsewhere.human("Write the pelican").edit(repository.folder.resolve("Retry.java"), RETRY);
        next(repository.claude()).human("Write the heron").edit(repository.folder.resolve("AccountCache.java"), CACHE);
        repository.checkpoint();

        assertThat(repository.rekal("search", "pelican").out()).contains("code not in this clone");
        assertThat(repository.rekal("show", elsewhere.id).out()).contains("code not in this clone");
        assertThat(repository.json("search", "pelican").toString()).contains("\"state\":\"abandoned\"");
        assertThat(repository.rekal("search", "heron").out()).contains("code abandoned");
    }
}
