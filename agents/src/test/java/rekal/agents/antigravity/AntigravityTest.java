package rekal.agents.antigravity;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.AntigravityFiles;
import rekal.testkit.transcripts.Fixtures;

class AntigravityTest extends ReaderTestCase {
    @Test
    void aFirstPromptIsPlacedByItsWordsAndTime() {
        AntigravityFiles.steps(fixtures);
        assertThat(read().launches()).containsExactly(fixtures.folder.toString());

        fixtures.write(
                ".gemini/antigravity-cli/history.jsonl", "{'display':'$REQUEST','timestamp':1,'workspace':'$ROOT'}\n");
        assertThat(readAnew().launches()).isEmpty();
    }

    @Test
    void resultsAreMatchedToCallsByTheirStepNumbers() {
        AntigravityFiles.steps(fixtures);

        assertThat(read().calls()).containsExactly("a.txt|ok", Fixtures.COMMAND + "|error");
    }

    @Test
    void aBackgroundCommandGetsItsResultFromALaterMessage() {
        Path log = fixtures.write(".gemini/antigravity/brain/b/.system_generated/logs/transcript.jsonl", """
                {'step_index':1,'source':'MODEL','type':'PLANNER_RESPONSE','tool_calls':[\
                {'name':'run_command','args':{'CommandLine':'make test'}},{'name':'run_command','args':{'CommandLine':'git commit -m Add'}},\
                {'name':'run_command','args':{'CommandLine':'serve'}},{'name':'run_command','args':{'CommandLine':'watch'}},\
                {'name':'run_command','args':{'CommandLine':'lint'}}]}
                {'step_index':2,'source':'MODEL','type':'RUN_COMMAND','status':'RUNNING','content':'Tool is running as a background task with task id: b/task-2'}
                {'step_index':3,'source':'MODEL','type':'GENERIC','status':'RUNNING','content':'Tool is running as a background task with task id: b/task-30.'}
                {'step_index':4,'source':'MODEL','type':'RUN_COMMAND','status':'RUNNING'}
                {'step_index':5,'source':'MODEL','type':'RUN_COMMAND','status':'RUNNING'}
                {'step_index':6,'source':'MODEL','type':'RUN_COMMAND','status':'RUNNING'}
                {'step_index':7,'source':'MODEL','type':'PLANNER_RESPONSE','content':'Waiting.'}
                """);
        assertThat(read().calls()).allMatch(call -> call.endsWith("|"));

        fixtures.append(log, """
                {'step_index':8,'source':'SYSTEM','type':'SYSTEM_MESSAGE','content':'<SYSTEM_MESSAGE>\\n\
                [Message] sender=b/task-30 content=Task id \\'b/task-30\\' finished with result:\\n\\nThe command exited with code 0.\\nOutput:\\n[main 1a2b3c4] Add\\n\
                [Message] sender=b/task-2 content=Task id \\'b/task-2\\' finished with result:\\n\\n\\t\\tThe command failed with exit code: 2\\n\\t\\tOutput:\\n\\t\\t$FAILURE\\n\
                \\nLog: file:///task-2.log\\n</SYSTEM_MESSAGE>'}
                {'step_index':9,'source':'SYSTEM','type':'SYSTEM_MESSAGE','content':'[Message] content=Task id \\'b/task-4\\' was canceled with result:\\n'}
                {'step_index':10,'source':'SYSTEM','type':'SYSTEM_MESSAGE','content':'[Message] content=Task id \\'b/task-50\\' finished with result:\\n'}
                {'step_index':6,'source':'MODEL','type':'RUN_COMMAND','status':'DONE','content':'Clean.'}
                """);
        Events events = read();

        assertThat(events.calls())
                .containsExactly("make test|error", "git commit -m Add|ok", "serve|refused", "watch|", "lint|ok");
        assertThat(events.errors()).singleElement().asString().contains(Fixtures.FAILURE);
        assertThat(events.commits()).containsExactly("1a2b3c4|Add");
        assertThat(events.turns()).containsExactly("assistant|Waiting.");
    }

    @Test
    void answersAreThePersonsUnlessSkippedOrPrintedByACommand() {
        fixtures.append(AntigravityFiles.steps(fixtures).file(), """
                {'step_index':6,'source':'MODEL','type':'PLANNER_RESPONSE','tool_calls':[\
                {'name':'ask_question','args':{'questions':'[{\\'question\\':\\'Where?\\',\\'options\\':[\\'Here\\']},{\\'question\\':\\'Why?\\'}]'}},\
                {'name':'run_command','args':{'CommandLine':'cat notes'}},\
                {'name':'ask_question','args':{'questions':[{'question':'Sure?'}]}}]}
                {'step_index':7,'source':'MODEL','type':'GENERIC','content':'Created At: $TIME\\nA1: User Skipped\\nA2: It is slow.\\nAnd old.'}
                {'step_index':8,'source':'MODEL','type':'RUN_COMMAND','content':'A1: swordfish'}
                {'step_index':9,'source':'MODEL','type':'ASK_QUESTION','status':'CANCELED','content':'A1: swordfish'}
                """);

        assertThat(read().turns())
                .endsWith("assistant|Where?\n- Here\nWhy?", "assistant|Sure?", "human|It is slow.\nAnd old.");
    }
}
