package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.Output;
import rekal.testkit.UnreportedWork;

/** What the commands that read say of a commit that is not captured yet. */
class MissingCommitNoteTest extends InRepository {
    @Test
    void eachSaysItOnceOnStderr() {
        UnreportedWork work = UnreportedWork.commit(repository, "heron");
        List<String> commands = List.of(
                "search heron",
                "why heron.txt:1",
                "blame heron.txt",
                "show " + work.session(),
                "resume " + work.session(),
                "log",
                "digest HEAD",
                "digest --about heron",
                "report",
                "diff HEAD HEAD",
                "query SUMMARIZE(turns)",
                "export");

        UnreportedWork.whileACommitWaits(repository, () -> {
            for (String command : commands) {
                Output output = repository.rekal(command.split(" "));
                assertThat(output.err()).as(command).containsOnlyOnce("rekal: " + UnreportedWork.NOTE);
                assertThat(output.out()).as(command).doesNotContain(UnreportedWork.NOTE);
            }
            assertThat(repository.json("search", "heron").get("notes").texts()).contains(UnreportedWork.NOTE);
        });

        assertThat(repository.rekal("why", work.target()).succeeded().err().lines())
                .singleElement()
                .asString()
                .contains("no notes yet");
    }
}
