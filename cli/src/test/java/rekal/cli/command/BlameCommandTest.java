package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.testkit.Timeline;

class BlameCommandTest extends InRepository {
    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    private List<String> writers(Json blame) {
        Map<String, String> nativeIds = blame.get("sessions").items().stream()
                .collect(Collectors.toMap(session -> session.text("session_id"), session -> session.text("native_id")));
        return blame.get("lines").items().stream()
                .map(line -> nativeIds.getOrDefault(line.text("session_id"), ""))
                .toList();
    }

    @Test
    void eachLineHasTheSessionThatWhyGives() {
        String first = work.agentWrites("Both.java", CACHE).id;
        String before = work.commit("Cache");
        work.type("Both.java", "// by hand\n" + CACHE + RETRY);
        work.next(repository.claude()).human("Add retries").edit(repository.folder.resolve("Both.java"), RETRY);
        work.commit("Retry");
        repository.checkpoint();

        List<String> writers = writers(repository.json("blame", "Both.java"));

        assertThat(Set.copyOf(writers)).hasSize(3);
        for (int line = 1; line <= writers.size(); line++) {
            assertThat(writers.get(line - 1))
                    .isEqualTo(repository.json("why", "Both.java:" + line).get("sessions").items().stream()
                            .map(session -> session.text("native_id"))
                            .findFirst()
                            .orElse(""));
        }
        assertThat(repository
                        .rekal("blame", "-L", "1,+2", "Both.java")
                        .succeeded()
                        .out())
                .matches("\\w{7} \\( +1\\) // by hand\n" + before.substring(0, 7)
                        + " \\(\\w{12} Please write the class in Both.java 2\\) final class AccountCache \\{\n");
        assertThat(repository
                        .json("blame", "Both.java", "-L4,4", "-L1,2")
                        .get("lines")
                        .items())
                .map(line -> line.number("line"))
                .containsExactly(1L, 2L, 4L);
        assertThat(repository.json("blame", before, "Both.java"))
                .hasToString(
                        repository.json("blame", "Both.java", "--at", before).toString());
        assertThat(writers(repository.json("blame", "Both.java", "--at", before, "-L", ",2")))
                .containsExactly(first, first);
    }

    @Test
    void aTextThatIsNotSavedIsBlamedAsItIs() {
        String session = work.agentWrites("Cache.java", CACHE).id;
        work.commit("Cache");
        repository.checkpoint();

        Json blame = JsonText.parse(repository
                .answering("new\u001B]0;x\n" + CACHE, "blame", "Cache.java", "--contents", "-", "-L1,2", "--json")
                .succeeded()
                .out());

        assertThat(writers(blame)).containsExactly("", session);
        assertThat(blame.get("lines").items())
                .map(line -> line.get("commit").isPresent())
                .containsExactly(false, true);
        assertThat(repository
                        .answering("new\u001B]0;x\n", "blame", "Cache.java", "--contents", "-")
                        .out())
                .isEqualTo("0000000 (1) new\uFFFD]0;x\n");
    }

    @Test
    void aFileThatNoSessionWroteAndWrongUsageHaveTheirExitCodes() {
        assertThat(repository.rekal("blame", "README").exitCode()).isEqualTo(1);
        assertThat(repository.rekal("blame", "README", "-L", "5,9").err()).contains("has lines 1 to 1", "-L 1,1");
        assertThat(repository.rekal("blame", "README", "-L", "5,2").err()).contains("ends before it starts");
        assertThat(repository.rekal("blame", "README", "-L", ":main").err()).contains("-L takes line numbers");
        assertThat(repository.rekal("blame", "HEAD").err()).contains("there is no file 'HEAD' here");
    }
}
