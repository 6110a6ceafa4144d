package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

/** Where a session's folder is another, or cannot be told, its edits decide. */
class OtherFoldersTest extends InEngineRepository {
    @Test
    void aSessionFromAnywhereCountsOnceItOrItsSubagentEditsHere() {
        Path sibling = repository.newRepository(repository.root.resolve("sibling"));
        Path here = repository.folder.resolve("a.txt");
        ClaudeTranscript later = repository.claude(sibling).human("later").edit(sibling.resolve("b.txt"), "b");
        ClaudeTranscript delegating = repository.claude(sibling).human("delegating");
        ClaudeTranscript reading = repository.claude(sibling).human("reads first");
        reading.call("Read", "file_path", here.toString());
        repository.claude(sibling).human("only reading").call("Read", "file_path", here.toString());
        repository.claude(Path.of("/quite/elsewhere")).human("unrelated folder").edit(here, "a");
        Sandbox.write(repository.claude(sibling).file, "{\"kind\":\"their own trouble\"}\n");
        assertThat(repository.capturedTurns()).containsExactly("human|unrelated folder");

        later.edit(here, "a");
        reading.edit(here, "a");
        delegating.subagent("a1").human("task").edit(here, "a");

        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder(
                        "human|unrelated folder",
                        "human|later",
                        "human|reads first",
                        "human|delegating",
                        "assistant|task");
        assertThat(repository.problems()).isEmpty();
    }

    @Test
    void soDoesOneInADatabaseOrWithARelativePath() {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.openCode();
        fixtures.database(
                Fixtures.OPENCODE_FILE, """
                UPDATE session SET directory = `%s`, time_updated = %s WHERE id = `ses_1`;
                UPDATE part SET data = replace(data, `a.txt`, `../repo/a.txt`);
                """.formatted(repository.root.resolve("sibling"), System.currentTimeMillis()));
        cursor(repository.root.resolve("sibling"), "cursor", repository.folder.resolve("b.txt"));

        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder(Fixtures.TURNS.get(0), Fixtures.TURNS.get(1), "human|cursor");
        assertThat(repository.rows("SELECT path FROM tool_calls")).containsExactlyInAnyOrder("a.txt", "b.txt");
    }

    private void cursor(Path workspace, String prompt, Path edited) {
        String slug = workspace.toString().replaceAll("[^A-Za-z0-9]+", "-").replaceAll("^-|-$", "");
        new Fixtures(repository)
                .write(".cursor/projects/" + slug + "/agent-transcripts/" + prompt.hashCode() + ".jsonl", """
                        {'role':'user','message':{'content':'<user_query>%s</user_query>'}}
                        {'role':'assistant','message':{'content':[{'type':'tool_use','name':'Write','input':{'path':'%s','contents':'x'}}]}}
                        """.formatted(
                                prompt, edited));
    }

    @Test
    @Tag("long")
    void foldersThatCursorNamesAlikeGetTheirOwnSessions() {
        List<String> names = List.of("日本", "中国", "a-b", "a_b", "a/b", "проект/app", "задача/app");
        for (String name : names) {
            Path folder = repository.newRepository(repository.root.resolve(name));
            cursor(folder, "in " + name, folder.resolve("a.txt"));
        }
        Path shared = repository.home.resolve(".cursor/projects/"
                + repository.root.toString().substring(1).replaceAll("[^A-Za-z0-9]+", "-") + "-a-b");
        Sandbox.write(
                shared.resolve(".workspace-trusted"), "{\"workspacePath\":\"" + repository.root.resolve("a-b") + "\"}");

        for (String name : names) {
            repository.folder = repository.root.resolve(name);
            repository.init();
            assertThat(repository.capturedTurns()).containsExactly("human|in " + name);
        }
    }
}
