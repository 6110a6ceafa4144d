package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.InEngineRepository;
import rekal.engine.StatusCheck;
import rekal.engine.core.Engine;
import rekal.testkit.transcripts.Fixtures;

/** Cursor and Cline name a conversation's folder apart from the conversation. */
class ConversationListsTest extends InEngineRepository {
    @ParameterizedTest(name = "beside the old list: {0}")
    @ValueSource(booleans = {true, false})
    void cursorsTableOfHeadersIsRead(boolean besideOldList) {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.cursorDatabase();
        fixtures.write(".config/Cursor/User/workspaceStorage/w1/workspace.json", "{'folder':'file://$ROOT'}");
        fixtures.database(".config/Cursor/User/globalStorage/state.vscdb", """
                DELETE FROM ItemTable WHERE %s;
                CREATE TABLE composerHeaders (composerId TEXT, workspaceId TEXT, createdAt INTEGER, isSubagent INTEGER, value TEXT);
                INSERT INTO composerHeaders VALUES (`new`, `w0`, $MILLIS, 0, `{'workspaceIdentifier':{'uri':{'fsPath':'$ROOT'}}}`),
                  (`bare`, `w1`, $MILLIS, 0, `{}`), (`other`, `w2`, $MILLIS, 0, `not JSON`), (`helper`, `w1`, 1, 1, `{}`);
                INSERT INTO cursorDiskKV VALUES (`composerData:new`, `{'subagentComposerIds':['helper']}`),
                  (`bubbleId:new:a`, `{'type':1,'text':'In the table'}`), (`bubbleId:bare:a`, `{'type':1,'text':'By its workspace'}`),
                  (`bubbleId:helper:a`, `{'type':1,'text':'A task'}`);
                """.formatted(!besideOldList));

        List<String> expected =
                new ArrayList<>(List.of("human|In the table", "human|By its workspace", "assistant|A task"));
        expected.addAll(besideOldList ? Fixtures.TURNS : List.of());
        assertThat(repository.capturedTurns()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void aDamagedListOfClinesIsNoProblemWhileTheFolderCanBeTold() {
        Fixtures fixtures = new Fixtures(repository);
        String messages =
                "{'agent':'lead','sessionId':'%s','messages':[{'id':'1','role':'user','content':'%1$s'}],'system_prompt':'%s'}";
        fixtures.write(".cline/data/sessions/cut/cut.json", "{'cwd': '$ROOT', 'sta");
        fixtures.write(".cline/data/sessions/cut/cut.messages.json", messages.formatted("cut", ""));
        fixtures.write(".cline/data/sessions/far/far.json", "{'cw");
        fixtures.write(
                ".cline/data/sessions/far/far.messages.json",
                messages.formatted("far", "Working Directory: /elsewhere\\n"));
        fixtures.write(".cline/data/state/taskHistory.json", "[{'id");
        fixtures.write(
                ".cline/data/tasks/1/api_conversation_history.json",
                "[{'role':'user','content':'<task>a task</task><environment_details># Current Working Directory ($ROOT) Files</environment_details>'}]");

        assertThat(repository.capturedTurns()).containsExactlyInAnyOrder("human|cut", "human|a task");
        try (Engine engine = Engine.open(repository.environment())) {
            assertThat(new StatusCheck(engine).run().problems()).isEmpty();
        }
    }
}
