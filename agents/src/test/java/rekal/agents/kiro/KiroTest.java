package rekal.agents.kiro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.testkit.transcripts.Fixtures;

class KiroTest extends ReaderTestCase {
    @Test
    void theOlderEditorIsFoundByItsEncodedFolder() {
        String folder = Base64.getUrlEncoder()
                .encodeToString(fixtures.folder.toString().getBytes(UTF_8))
                .replace('=', '_');
        fixtures.write(
                ".config/Kiro/User/globalStorage/kiro.kiroagent/workspace-sessions/" + folder + "/k.json",
                "{'history':[{'message':{'role':'user','content':[{'type':'text','text':'$REQUEST'}]}},{'message':{'role':'assistant','content':'$ANSWER'}}]}");

        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
        assertThat(read().launches()).containsExactly(fixtures.folder.toString());
    }
}
