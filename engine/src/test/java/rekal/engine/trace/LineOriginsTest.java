package rekal.engine.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.InEngineRepository;
import rekal.engine.why.Explainer;
import rekal.index.link.CodeStatus;
import rekal.search.SearchRequest;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Timeline;

/** Lines keep their sessions, and get no stranger's. */
class LineOriginsTest extends InEngineRepository {
    private static final String FEE =
            "def fee_for(amount_in_cents):\n    rounded_down = amount_in_cents * 3 // 100\n    return max(rounded_down, MINIMUM_FEE)\n";

    private static final String BOILERPLATE = IntStream.range(0, 12)
            .mapToObj(number -> "import com.example.widely.used.Helper" + number + ";\n")
            .collect(Collectors.joining());

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    private WhyAnswer answer(String target) {
        repository.checkpoint();
        return repository.read(view -> new Explainer(view).answer(WhyRequest.of(target)));
    }

    /** The native ids of the sessions behind a target. */
    private List<String> why(String target) {
        return answer(target).explanation().sessions().stream()
                .map(source -> source.session().nativeId())
                .toList();
    }

    private CodeStatus code(String target) {
        return answer(target).explanation().sessions().getFirst().footprint().code();
    }

    private static String fresh(int count, String name) {
        return IntStream.range(0, count)
                .mapToObj(number -> "int " + name + "OfItsVeryOwnNumber" + number + " = 1;\n")
                .collect(Collectors.joining());
    }

    @Test
    void linesThatTheRepositoryHasAlreadyLinkNoStranger() {
        work.type("src/Old.java", BOILERPLATE);
        work.commit("Old");
        work.agentWrites("src/New.java", BOILERPLATE + fresh(5, "draft"));
        work.pass(Duration.ofDays(7));
        work.type("src/New.java", BOILERPLATE + fresh(100, "typed"));
        work.commit("A person's work");

        assertThat(why("HEAD")).isEmpty();
        assertThat(why("src/New.java:3")).isEmpty();
    }

    @Test
    void theSameLineInAnotherFileThatWasNeverCommittedIsNoClaim() {
        String line = "Files.createDirectories(sessionFolder, ownerOnly);\n";
        work.type("Resume.java", line + fresh(3, "resume"));
        work.commit("Resume");
        work.agentWrites("Actions.java", line);
        repository.git("clean", "--force", "--quiet");
        work.type("Resume.java", fresh(3, "resume") + line);
        work.commit("Reorder");

        assertThat(why("Resume.java:4")).isEmpty();
    }

    @Test
    void aConflictThatTheAgentResolvedIsItsEvenIfAPersonCommitsTheMerge() {
        work.type("limit.py", "timeout_in_seconds = 10\n");
        work.commit("Limit");
        repository.git("checkout", "--quiet", "-b", "topic");
        work.type("limit.py", "timeout_in_seconds = 20\n");
        work.commit("Twenty");
        repository.git("checkout", "--quiet", "main");
        work.type("limit.py", "timeout_in_seconds = 30\n");
        work.commit("Thirty");
        assertThat(repository.run("git", "merge", "topic").exitCode()).isEqualTo(1);
        ClaudeTranscript session = work.agentWrites("limit.py", "timeout_in_seconds = max(configured_timeout, 30)\n");
        String merge = work.commit("Merge topic");

        assertThat(why("limit.py:1")).containsExactly(session.id);
        assertThat(why(merge)).containsExactly(session.id);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNotebooksCellIsLinkedAndAlive(boolean asLines) {
        Object source = asLines ? FEE.lines().map(line -> line + "\n").toList() : FEE;
        Path notebook = work.type(
                "fee.ipynb",
                "{\n \"cells\": [\n  {\n   \"cell_type\": \"code\",\n   \"source\": "
                        + Jsons.write(source)
                                .replace("[\"", "[\n    \"")
                                .replace("\",\"", "\",\n    \"")
                                .replace("\"]", "\"\n   ]")
                        + "\n  }\n ],\n \"nbformat\": 4\n}\n");
        ClaudeTranscript session = work.next(repository.claude()).human("Add a cell for the fee");
        session.result(
                session.call("NotebookEdit", "notebook_path", notebook.toString(), "new_source", FEE),
                "Updated",
                false);
        work.commit("Notebook");

        assertThat(why("fee.ipynb:" + (asLines ? 7 : 5))).containsExactly(session.id);
        assertThat(code("HEAD")).isEqualTo(new CodeStatus(CodeStatus.State.ALIVE, 3, 3));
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
        ClaudeTranscript session = work.next(repository.claude()).human("Write the fee");
        session.result(session.call("Bash", "command", command.formatted(FEE)), "Exit code 1\n1 test failed", true);
        work.type("src/fee.py", FEE);
        work.commit("Fee");

        assertThat(why("src/fee.py:2")).containsExactly(session.id);
    }

    @Test
    void aScriptOrAMessageInAHereDocumentWritesNoFile() {
        work.next(repository.claude())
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
        ClaudeTranscript session = work.agentWrites("app.js", written);
        if (committedFirst) {
            work.commit("App");
            work.pass(Duration.ofDays(1));
        }
        work.type("app.js", written.replace('\'', '"').replace("\n", ";\n"));
        work.commit("Format");

        assertThat(why("app.js:2")).containsExactly(session.id);
        assertThat(code("app.js:2")).isEqualTo(new CodeStatus(CodeStatus.State.ALIVE, 3, 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1970-01-02T00:00:00Z", "2025-01-01T00:00:00Z"})
    void aCommitWithAWrongDateHidesNoEarlierOne(String date) {
        ClaudeTranscript session = work.agentWrites("Retry.java", RETRY);
        String made = work.commit("Retry");
        work.pass(Duration.between(work.now(), Instant.parse(date)));
        work.commit("From a machine with no clock");
        repository.checkpoint();

        assertThat(repository.search(SearchRequest.of("class")).toString()).contains(made);
        assertThat(why("Retry.java:2")).containsExactly(session.id);
    }

    @Test
    void linksAreRenewedWhenAShallowCloneIsDeepened() {
        Path origin = repository.folder;
        Path clone = repository.root.resolve("clone");
        ClaudeTranscript session = work.next(repository.claude(clone))
                .human("Please write the class")
                .edit(clone.resolve("Retry.java"), RETRY);
        work.type("Retry.java", RETRY);
        String made = work.commit("Retry");
        work.commit("Later");
        repository.git("clone", "--quiet", "--depth=1", origin.toUri().toString(), clone.toString());
        repository.folder = clone;
        repository.init();
        assertThat(why("Retry.java:2")).isEmpty();

        repository.git("fetch", "--quiet", "--unshallow");

        assertThat(why("Retry.java:2")).containsExactly(session.id);
        assertThat(repository.search(SearchRequest.of("class")).toString()).contains(made);
    }
}
