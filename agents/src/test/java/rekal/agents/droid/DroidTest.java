package rekal.agents.droid;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Event;
import rekal.testkit.transcripts.DroidFiles;

class DroidTest extends ReaderTestCase {
    @Test
    void aTitleIsReadFromEitherField() {
        String prompt = "\n{'type':'message','id':'1','message':{'role':'user','content':'Go'}}\n";
        fixtures.write(
                ".factory/sessions/-repo/a.jsonl",
                "{'type':'session_start','id':'a','cwd':'$ROOT','title':'Newer'}" + prompt);
        fixtures.write(
                ".factory/sessions/-repo/b.jsonl",
                "{'type':'session_start','id':'b','cwd':'$ROOT','title':'Go','sessionTitle':'Older'}" + prompt);

        assertThat(read().ofType(Event.Title.class)).map(Event.Title::text).containsExactlyInAnyOrder("Newer", "Older");
    }

    @Test
    void theSessionsTokensAreItsLatestTotal() {
        DroidFiles.log(fixtures);
        read();
        fixtures.write(
                ".factory/sessions/-repo/droid-1.settings.json",
                "{'model':'m','tokenUsage':{'inputTokens':15,'outputTokens':9,'cacheReadTokens':30}}");

        assertThat(read().tokens()).containsExactly("m|15|9|30");
    }

    @Test
    void onlyTheOutputOfAQuestionnaireHasThePersonsAnswers() {
        fixtures.write(".factory/sessions/-repo/a.jsonl", """
                {'type':'session_start','id':'a','cwd':'$ROOT'}
                {'type':'message','id':'1','message':{'role':'assistant','content':[{'type':'tool_use','id':'q','name':'AskUser','input':\
                {'questionnaire':'1. [question] Which parts? (multi)\\n[topic] Parts\\n[option] Mail\\n[option] Billing\\n\\n2. [question] Why?'}},\
                {'type':'tool_use','id':'c','name':'Execute','input':{'command':'cat notes'}},\
                {'type':'tool_use','id':'n','name':'AskUser','input':{'questionnaire':'[question] Sure?'}}]}}
                {'type':'message','id':'2','message':{'role':'user','content':[{'type':'tool_result','tool_use_id':'q','content':\
                '1. [question] Which parts?\\n[answer] Mail, Billing\\n\\n2. [question] Why?\\n[answer] Both time out.\\nOften.'},\
                {'type':'tool_result','tool_use_id':'c','content':'1. [question] Who?\\n[answer] swordfish'},\
                {'type':'tool_result','tool_use_id':'n','is_error':true,'content':'User cancelled AskUser'}]}}
                """);

        assertThat(read().turns())
                .containsExactly(
                        "assistant|Which parts?\n- Mail\n- Billing\nWhy?",
                        "assistant|Sure?",
                        "human|Mail, Billing\nBoth time out.\nOften.");
    }
}
