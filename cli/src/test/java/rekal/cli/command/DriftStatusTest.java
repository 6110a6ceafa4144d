package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.AiderFiles;
import rekal.testkit.transcripts.Fixtures;

/** What {@code status} says of records that no reader knows. */
class DriftStatusTest extends InRepository {
    private static final String MEMO =
            "{'type':'memo','version':'3.0.1','notes':{'/swordfish.txt':'Keep the swordfish'}}\n";

    private List<String> problems() {
        repository.checkpoint();
        return repository.json("status").get("problems").texts();
    }

    @Test
    void aKindIsNamedOnceItHoldsTextAndForAsLongAsItsTranscriptIsThere() throws IOException {
        ClaudeTranscript session = repository.claude().human("one");
        Fixtures fixtures = new Fixtures(repository);
        fixtures.append(session.file, "{'type':'memo','count':1}\n");
        assertThat(problems()).isEmpty();
        assertThat(repository.rekal("status", "--shapes").out()).contains("type=memo", ".count");

        fixtures.append(session.file, MEMO);
        assertThat(problems())
                .singleElement()
                .asString()
                .contains("claude-code 3.0.1 wrote", "type=memo (2)", session.id, "rekal status --shapes");

        Files.delete(session.file);
        assertThat(problems()).isEmpty();
    }

    @Test
    void shapesHaveNoTextAndNameNoFile() {
        ClaudeTranscript session = repository.claude().human("one");
        new Fixtures(repository).append(session.file, MEMO);
        repository.checkpoint();

        assertThat(repository.rekal("status", "--shapes").succeeded().out()).isEqualToIgnoringWhitespace("""
                claude-code 3.0.1: type=memo, 1 time in 1 transcript; may lose turns or edits
                  .notes.*  text
                  .type     text
                  .version  text
                """);
        Json shapes = repository.json("status", "--shapes").get("shapes");
        assertThat(shapes.items()).map(shape -> shape.text("what")).containsExactly("type=memo");
        assertThat(shapes.toString()).doesNotContain("swordfish", session.id);
        assertThat(repository.rows("SELECT cursor FROM checkpoint_state").toString())
                .contains("memo")
                .doesNotContain("swordfish");
        assertThat(repository.rekal("status", "--shapes", "--all").err()).contains("do not go together");
    }

    @Test
    void aTranscriptOfWhichNoWordIsReadIsNamedToo() {
        ClaudeTranscript session = repository.claude().human("one");
        Sandbox.write(
                session.file,
                Sandbox.read(session.file).replace("\"type\":\"user\"", "\"type\":\"human\"")
                        + "{\"type\":\"mode\"}\n".repeat(3));

        assertThat(problems()).singleElement().asString().contains("type=human (1)");
    }

    @Test
    void anotherProjectsDriftIsLeftToIt() {
        Fixtures elsewhere = new Fixtures(repository.home, repository.home.resolve("other"));
        elsewhere.append(elsewhere.claude().human("one").file, MEMO);

        assertThat(problems()).isEmpty();
        assertThat(repository.json("status", "--shapes").get("shapes").items()).isEmpty();
    }

    @Test
    void aToolOfTheUsersOwnIsNamedOnlyToThem() {
        ClaudeTranscript session = repository.claude().human("one");
        new Fixtures(repository)
                .append(
                        session.file,
                        "{'type':'assistant','message':{'content':[{'type':'tool_use','name':'swordfish_save_file',"
                                + "'input':{'path':'a','content':'b'}}]}}\n");

        assertThat(problems()).singleElement().asString().contains("the tool swordfish_save_file");
        assertThat(repository.rekal("status", "--shapes").out())
                .contains("the tool *_save_file")
                .doesNotContain("swordfish");
    }

    @Test
    void aidersVersionIsNamedWhenItsMarksChange() {
        Fixtures fixtures = new Fixtures(repository);
        Path history = AiderFiles.history(fixtures);
        assertThat(problems()).isEmpty();

        fixtures.append(
                history,
                "\n# aider chat started at 2026-02-03 10:00:00\n\n> Aider v1.2.0  \n\n#### Go  \n\n"
                        + "<edit file=swordfish.c>swordfish</edit>\n\n> Applied edit to swordfish.c  \n");

        assertThat(problems()).singleElement().asString().contains("aider 1.2.0", "the edit block without lines (1)");
        assertThat(repository.rekal("status", "--shapes").out()).contains("aider 1.2.0").doesNotContain("swordfish");
    }
}
