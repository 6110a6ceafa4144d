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
}
