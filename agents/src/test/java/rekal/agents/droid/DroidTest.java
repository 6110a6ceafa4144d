package rekal.agents.droid;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.DroidFiles;

class DroidTest extends ReaderTestCase {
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
